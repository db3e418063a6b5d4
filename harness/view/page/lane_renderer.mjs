// Draws one lane of the timeline: its lifetimes, and a bar for each occupancy interval.

import { beginDiamond } from "./markers.mjs";

/** @import { CanvasRenderer } from "./canvas.mjs" */
/** @import { Selection } from "./selection.mjs" */
/** @import { Interval, Lane } from "./timeline_data.mjs" */

/**
 * Assigns the visible intervals to rows, so that those of different players do not overlap.
 * @param {Selection} selection
 * @param {Lane} lane
 */
function packIntervals(selection, lane) {
  /** @type {Interval[][]} */
  const rows = [];
  for (const interval of lane.intervals.filter(({ player }) => selection.isPlayerVisible(player))) {
    const isFree = (/** @type {Interval[]} */ row) => {
      const { end, player } = row[row.length - 1];
      return (
        player === interval.player || selection.getAxisValue(end) < selection.getAxisValue(interval.begin)
      );
    };
    const row = rows.find(isFree);
    if (row) row.push(interval);
    else rows.push([interval]);
  }
  return rows;
}

/**
 * Returns the ranges of the timeline's axis in which the lane is live.
 * @param {Selection} selection
 * @param {Lane} lane
 */
export function getLifetimes(selection, { liveness }) {
  const lifetimes = [];
  for (let row = 0; row < liveness.length; row++) {
    const end = row + 1 < liveness.length ? liveness.getStep(row + 1) : Infinity;
    if (liveness.getValues(row)[0])
      lifetimes.push([liveness.getStep(row), end].map((step) => selection.getAxisValue(step)));
  }
  return lifetimes;
}

export class LaneRenderer {
  /**
   * @param {Selection} selection
   * @param {Lane} lane
   * @param {number} top
   */
  constructor(selection, lane, top) {
    this.selection = selection;
    this.lane = lane;
    this.top = top;
    this.rows = packIntervals(selection, lane);
    this.rowHeight = Math.min(18, 54 / this.rows.length);
    this.height = Math.max(this.rows.length * this.rowHeight, 18) + 10;
  }

  /**
   * Returns the first and last steps of the intervals in the row at `y`.
   * @param {number} y
   */
  getEdgeSteps(y) {
    return (
      this.rows[Math.floor((y - this.top - 5) / this.rowHeight)]?.flatMap(({ begin, end }) => [begin, end]) ??
      []
    );
  }

  /**
   * @param {CanvasRenderer} renderer
   * @param {number} top
   * @param {number} nameWidth The width of the column of lane names, in pixels.
   * @param {(axisValue: number) => number} toX
   */
  draw(renderer, top, nameWidth, toX) {
    const { selection, lane, rowHeight, height } = this;
    for (const [start, end] of getLifetimes(selection, lane)) {
      renderer
        .beginPath()
        .addBox([toX(start), top + 3], [toX(end) + 1, top + height - 3], 3)
        .fill(lane.kind, 0.14);
    }
    const rows = this.rows.map((row) =>
      row
        .map(({ player, begin, end }) => ({
          player,
          left: toX(selection.getAxisValue(begin)),
          right: toX(selection.getAxisValue(end)),
        }))
        .filter(({ left, right }) => right >= nameWidth - 6 && left <= renderer.width),
    );
    // In a dense lane, a label beside a bar would appear to belong to the next bar.
    const isSparse = rows.flat().length * 60 < renderer.width;
    rows.forEach((bars, row) => {
      const y = top + 5 + row * rowHeight;
      const middle = y + rowHeight / 2;
      bars.forEach(({ player, left, right }, index) => {
        // An interval of zero length still needs a marker.
        if (right === left)
          beginDiamond(renderer, [left, middle], Math.min(6, rowHeight / 2 + 1)).fill(lane.kind);
        else
          renderer
            .beginPath()
            .addBox([left, y + rowHeight * 0.06], [Math.max(right, left + 2), y + rowHeight * 0.94], 3)
            .fill(lane.kind);
        if (rowHeight < 13) return;

        const { label } = selection.timeline.players[player];
        const start = Math.max(left, nameWidth);
        const innerLabel = renderer.truncateText(label, right - start - 8);
        const availableWidth = (bars[index + 1]?.left ?? renderer.width) - right - 14;
        if (innerLabel) renderer.drawText(innerLabel, [start + 4, middle + 0.5], "background");
        else if (isSparse)
          renderer.drawText(
            renderer.truncateText(label, availableWidth),
            [right + 8, middle + 0.5],
            "foreground",
          );
      });
    });
    renderer
      .beginPath()
      .addBox([0, top], [nameWidth - 7, top + height])
      .fill("background");
    const name = renderer.truncateText(lane.name, nameWidth - 24);
    const captionLeft = 22 + renderer.context.measureText(name).width;
    renderer.drawText(name, [14, top + 14], lane.kind);
    const availableWidth = nameWidth - captionLeft - 10;
    if (availableWidth > 50)
      renderer.drawText(
        renderer.truncateText(lane.caption, availableWidth),
        [captionLeft, top + 14],
        "muted",
      );
  }
}
