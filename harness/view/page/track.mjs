// Decodes the tables that track.cpp writes.

/**
 * Returns the first index below `count` that fails `predicate`, or `count`. All passing indices must come
 * first.
 * @param {number} count
 * @param {(index: number) => boolean} predicate
 */
export function findPartitionPoint(count, predicate) {
  let low = 0;
  for (let high = count; low < high;) {
    const middle = (low + high) >>> 1;
    if (predicate(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

const [comma, minus, zero] = new TextEncoder().encode(",-0");

/** @param {Uint8Array} bytes */
function countCommas(bytes) {
  let count = 0;
  for (let index = 0; index < bytes.length; index++) count += Number(bytes[index] === comma);
  return count;
}

/**
 * Works on bytes, since a table may have ten million cells.
 * @param {Uint8Array} bytes
 * @param {number} columnCount
 */
function decodeCells(bytes, columnCount) {
  const cells = new Float64Array(countCommas(bytes));
  for (let cell = 0, index = 0; cell < cells.length; cell++, index++) {
    const isNegative = bytes[index] === minus;
    let secondDifference = 0;
    for (index += Number(isNegative); bytes[index] !== comma; index++)
      secondDifference = secondDifference * 10 + (bytes[index] - zero);
    const previous = cell < columnCount ? 0 : cells[cell - columnCount];
    const delta = cell < 2 * columnCount ? previous : previous - cells[cell - 2 * columnCount];
    cells[cell] = previous + (delta + (isNegative ? -secondDifference : secondDifference));
  }
  return cells;
}

export class DeltaEncodedTable {
  /**
   * @param {string} text
   * @param {number} columnCount
   */
  constructor(text, columnCount) {
    const cells = decodeCells(new TextEncoder().encode(text), columnCount);
    this.cells = cells;
    this.columnCount = columnCount;
    this.length = cells.length / columnCount;
  }

  /**
   * @param {number} row
   * @param {number} column
   */
  getCell(row, column) {
    return this.cells[row * this.columnCount + column];
  }
}

/** Values that change from step to step. */
export class Track extends DeltaEncodedTable {
  /**
   * @param {string} text
   * @param {number} valueCount
   */
  constructor(text, valueCount) {
    super(text, valueCount + 1);
  }

  /** @param {number} row */
  getStep(row) {
    return this.getCell(row, 0);
  }

  /** @param {number} row */
  getValues(row) {
    const values = [];
    for (let column = 1; column < this.columnCount; column++) values.push(this.getCell(row, column) / 1000);
    return values;
  }

  /**
   * Returns the last row at or before `step`, or -1.
   * @param {number} step
   */
  findRow(step) {
    return findPartitionPoint(this.length, (row) => this.getStep(row) <= step) - 1;
  }

  /**
   * Returns the values at `step`, or an empty array before the first row.
   * @param {number} step
   */
  getValuesAt(step) {
    const row = this.findRow(step);
    return row < 0 ? [] : this.getValues(row);
  }
}
