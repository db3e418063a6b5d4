// Node's end of luau/mailbox.luau. A value is a tag byte followed by:
//   NUMBER        a double
//   STRING        a 32-bit size and the bytes
//   LIST, RECORD  the items, or alternating keys and values, and then a NIL
//   EVENT         a kind byte, the time as a double, and then a packet's payload or two more doubles

const [NIL, FALSE, TRUE, NUMBER, STRING, LIST, RECORD, EVENT] = [0, 1, 2, 3, 4, 5, 6, 7];
const bufferSize = 256 * 1024;
const fillByte = 0xa5;

/**
 * @param {number} number
 * @returns {number | string}
 */
function toJsonNumber(number) {
  return Number.isFinite(number) ? number : String(number).replace("Infinity", "inf").toLowerCase();
}

const readSerial = (/** @type {Buffer} */ bytes) => bytes.readDoubleLE(10);

/** @type {((bytes: Buffer, t: number) => object)[]} Indexed by an EVENT's kind byte. */
const eventReaders = [
  (bytes, t) => ({ t, event: "Packet", name: "CKHZ_Spawn", payload: bytes.toString("hex", 10, 31) }),
  (bytes, t) => ({ t, event: "Packet", name: "CKHZ_Retire", payload: bytes.toString("hex", 10, 12) }),
  (bytes, t) => ({ t, event: "Hazard.Spawned", serial: readSerial(bytes), id: bytes.readDoubleLE(18) }),
  (bytes, t) => ({ t, event: "Hazard.Entered", serial: readSerial(bytes), player: bytes.readDoubleLE(18) }),
  (bytes, t) => ({ t, event: "Hazard.Left", serial: readSerial(bytes), player: bytes.readDoubleLE(18) }),
  (bytes, t) => ({ t, event: "Hazard.Retired", serial: readSerial(bytes) }),
];

export class Mailbox {
  #buffer;
  #offset = 0;

  /** @param {Buffer} memory Luau's memory. The shared buffer in it must still be unused. */
  constructor(memory) {
    const start = memory.indexOf(Buffer.alloc(1024, fillByte));
    this.#buffer = memory.subarray(start, start + bufferSize);
  }

  /** Returns Luau's message, or undefined if it requests the next op. */
  read() {
    if (this.#buffer[0] === EVENT) {
      return eventReaders[this.#buffer[1]](this.#buffer, this.#buffer.readDoubleLE(2));
    }
    this.#offset = 0;
    return this.#readValue();
  }

  /** @param {unknown} value Parsed JSON, or undefined. */
  write(value) {
    this.#offset = 0;
    this.#writeValue(value);
  }

  /**
   * Returns the current offset, and moves it forward by `size` bytes.
   * @param {number} size
   */
  #advance(size) {
    this.#offset += size;
    if (this.#offset > bufferSize) throw new Error("an op exceeds the Luau host's limit of 256 KiB");
    return this.#offset - size;
  }

  /** @returns {unknown} */
  #readValue() {
    const tag = this.#buffer[this.#advance(1)];
    if (tag === STRING) {
      const start = this.#advance(this.#buffer.readUInt32LE(this.#advance(4)));
      return this.#buffer.toString("utf8", start, this.#offset);
    }
    if (tag === NUMBER) return toJsonNumber(this.#buffer.readDoubleLE(this.#advance(8)));
    if (tag === RECORD) {
      /** @type {Record<string, unknown>} */
      const record = {};
      for (let key; (key = this.#readValue()) !== undefined; ) record[String(key)] = this.#readValue();
      return record;
    }
    if (tag === LIST) {
      const list = [];
      for (let item; (item = this.#readValue()) !== undefined; ) list.push(item);
      return list;
    }
    return tag === NIL ? undefined : tag === TRUE;
  }

  /** @param {number} tag */
  #writeTag(tag) {
    this.#buffer[this.#advance(1)] = tag;
  }

  /** @param {unknown} value */
  #writeValue(value) {
    if (typeof value === "string") {
      const size = Buffer.byteLength(value);
      this.#writeTag(STRING);
      this.#buffer.writeUInt32LE(size, this.#advance(4));
      this.#buffer.write(value, this.#advance(size));
    } else if (typeof value === "number") {
      this.#writeTag(NUMBER);
      this.#buffer.writeDoubleLE(value, this.#advance(8));
    } else if (typeof value === "object" && value !== null) {
      const isList = Array.isArray(value);
      this.#writeTag(isList ? LIST : RECORD);
      const members = isList ? value : Object.entries(value).filter(([, member]) => member !== null).flat();
      for (const member of members) this.#writeValue(member);
      this.#writeTag(NIL);
    } else {
      // A list cannot contain nil, so a null in one becomes false.
      this.#writeTag(value === undefined ? NIL : value ? TRUE : FALSE);
    }
  }
}
