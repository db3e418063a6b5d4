// The user's selection: a position in the timeline, the filters and the axis.

import { getUpAxis } from "./timeline_data.mjs";

/** @import { Lane, TimelineData, Up } from "./timeline_data.mjs" */

export class Selection {
  /**
   * @param {TimelineData} timeline
   * @param {() => void} onChange
   */
  constructor(timeline, onChange) {
    this.timeline = timeline;
    this.onChange = onChange;
    this.step = 0;
    /** May be between the time of `step` and that of the next step. */
    this.time = timeline.start;
    /** True if the user selected `step`, and false if playback or scrubbing reached it. */
    this.isStepSelected = false;
    /** An index into the timeline's players, or -1 for all. */
    this.player = -1;
    /** @type {Lane | undefined} */
    this.lane = undefined;
    /** @type {Up} */
    this.up = [...timeline.upAxes][0] ?? "y";
    this.areOpsListed = timeline.length < 500;
    // A scenario that sweeps manually may barely advance its clock.
    this.isByStep =
      timeline.end === timeline.start ||
      (timeline.length < 500 &&
        timeline.sweeps.some(
          (step, index) => timeline.getTime(step) === timeline.getTime(timeline.sweeps[index - 1]),
        ));
  }

  /** @param {number} step */
  selectStep(step) {
    this.step = Math.min(Math.max(step, 0), this.timeline.length - 1);
    this.time = this.timeline.getTime(this.step);
    this.isStepSelected = true;
    this.up =
      getUpAxis(this.timeline.getAnnotation(this.step)) ??
      getUpAxis(this.timeline.getLane(this.step)) ??
      this.up;
    this.onChange();
  }

  /** @param {number} time */
  seek(time) {
    this.time = Math.min(Math.max(time, this.timeline.start), this.timeline.end);
    this.step = this.timeline.findStep(this.time);
    this.isStepSelected = false;
    this.onChange();
  }

  /**
   * @param {number} player
   * @param {Lane | undefined} lane
   */
  setFilters(player, lane) {
    this.player = player;
    this.lane = lane;
    this.up = getUpAxis(lane) ?? this.up;
    this.onChange();
  }

  /**
   * Selects the nearest visible step in `direction` that satisfies `predicate`.
   * @param {1 | -1} direction
   * @param {(step: number) => boolean} predicate
   */
  moveToStep(direction, predicate) {
    const first =
      direction < 0 && this.time > this.timeline.getTime(this.step) ? this.step : this.step + direction;
    for (let step = first; step >= 0 && step < this.timeline.length; step += direction) {
      if (predicate(step) && this.isStepVisible(step)) return this.selectStep(step);
    }
  }

  /** @param {number} player */
  isPlayerVisible(player) {
    return this.player < 0 || player === this.player;
  }

  /** @param {Lane} lane */
  isLaneVisible(lane) {
    return !this.lane || lane === this.lane;
  }

  /** @param {number} step */
  isStepVisible(step) {
    const { timeline } = this;
    if (timeline.getKind(step) === "finding") return true;
    if (timeline.getPlayerIndex(step) >= 0 && !this.isPlayerVisible(timeline.getPlayerIndex(step)))
      return false;
    return !this.lane || !timeline.isEvent(step) || timeline.getLane(step) === this.lane;
  }

  /** @param {number} step */
  isStepListed(step) {
    return (this.areOpsListed || this.timeline.isEvent(step)) && this.isStepVisible(step);
  }

  // The timeline's axis counts seconds or steps.

  get axisRange() {
    return this.isByStep ? [0, this.timeline.length - 1] : [this.timeline.start, this.timeline.end];
  }

  get axisValue() {
    return this.isByStep ? this.step : this.time;
  }

  /** @param {number} step A step past the last maps to the end of the axis. */
  getAxisValue(step) {
    if (step >= this.timeline.length) return this.axisRange[1];
    return this.isByStep ? step : this.timeline.getTime(step);
  }

  /** @param {number} axisValue */
  seekAxisValue(axisValue) {
    if (this.isByStep) this.selectStep(Math.round(axisValue));
    else this.seek(axisValue);
  }
}
