// Bounding boxes, for fitting the camera.

import { buildArea, buildRing, toPosition } from "./scene.mjs";
import { getUpAxis } from "./timeline_data.mjs";

/** @import { Position, Scene, Solid } from "./scene.mjs" */
/** @import { Selection } from "./selection.mjs" */
/** @import { Track } from "./track.mjs" */

/** A larger value represents "unbounded", and would shrink everything else to a point. */
const maxFiniteValue = 1e8;

export class Range {
  low = Infinity;
  high = -Infinity;

  /** @param {number} value */
  add(value) {
    if (!(Math.abs(value) < maxFiniteValue)) return;
    if (value < this.low) this.low = value;
    if (value > this.high) this.high = value;
  }

  get size() {
    return Math.max(this.high - this.low, 0);
  }

  get middle() {
    return this.low <= this.high ? (this.low + this.high) / 2 : 0;
  }
}

/** An axis-aligned bounding box. */
export class Extent {
  u = new Range();
  v = new Range();
  h = new Range();

  get isEmpty() {
    return this.u.low > this.u.high;
  }

  /** @param {Position} position */
  addPosition({ u, v, h }, radius = 0, height = 0) {
    for (const direction of [-1, 0, 1]) {
      this.u.add(u + direction * radius);
      this.v.add(v + direction * radius);
      this.h.add(h + direction * height);
    }
  }

  /** @param {{center: Position, outer: number, height: number}} ring */
  addRing({ center, outer, height }) {
    this.addPosition(center, outer, height);
  }

  /** @param {{solids: Solid[], margin: number}} area */
  addArea({ solids, margin }) {
    for (const { positions, radius, low, high } of solids) {
      for (const position of positions) this.addPosition({ ...position, h: NaN }, radius + margin);
      this.h.add(low - margin);
      this.h.add(high + margin);
    }
  }
}

/**
 * Returns at most 300 evenly spaced rows, which are enough to compute an extent.
 * @param {Track} track
 */
function sampleTrack(track) {
  const count = Math.min(track.length, 300);
  return Array.from({ length: count }, (_, index) =>
    track.getValues(Math.round((index * (track.length - 1)) / Math.max(count - 1, 1))),
  );
}

/**
 * Returns the extent of everything that the filters include, over the entire timeline.
 * @param {Selection} selection
 */
export function computeTimelineExtent(selection) {
  const { timeline, up } = selection;
  const extent = new Extent();
  for (const lane of timeline.lanes.filter(
    (item) => selection.isLaneVisible(item) && getUpAxis(item) === up,
  )) {
    for (const pose of sampleTrack(lane.pose)) {
      if (!lane.shape) extent.addRing(buildRing(pose, up));
      else if (pose[3]) extent.addArea(buildArea(lane.shape, pose));
    }
  }
  if (selection.lane && !extent.isEmpty) return extent;
  for (const { body } of timeline.players.filter((_, player) => selection.isPlayerVisible(player))) {
    for (const values of sampleTrack(body)) if (values[3]) extent.addPosition(toPosition(values, up));
  }
  return extent;
}

/**
 * Returns the extent of the selected step's shapes and tested path.
 * @param {Scene} scene
 */
export function computeSelectedExtent({ rings, areas, testedPath }) {
  const extent = new Extent();
  for (const ring of rings) if (ring.isSelected) extent.addRing(ring);
  for (const area of areas) if (area.isSelected) extent.addArea(area);
  for (const position of testedPath) extent.addPosition(position);
  return extent;
}
