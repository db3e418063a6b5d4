// Playback, the filter fields, and the actions of buttons and keys.

import { getElement, getField, setText } from "./dom.mjs";
import { formatSeconds } from "./step_panel.mjs";

/** @import { FindingsPanel } from "./findings_panel.mjs" */
/** @import { Selection } from "./selection.mjs" */
/** @import { Lane } from "./timeline_data.mjs" */
/** @import { TimelineView } from "./timeline_view.mjs" */
/** @import { Viewports } from "./viewports.mjs" */

const stepsPerSecond = 4;

/** @param {Lane} lane */
function createLaneOption({ name, caption, index }) {
  return new Option(`${name} · ${caption}`, `${index}`);
}

export class Controls {
  /**
   * The playback position, and when it was set.
   * @type {{axisValue: number, updateTime: number} | undefined}
   */
  playback = undefined;

  /**
   * @param {Selection} selection
   * @param {{viewports: Viewports, timelineView: TimelineView, findings: FindingsPanel}} parts
   */
  constructor(selection, { viewports, timelineView, findings }) {
    this.selection = selection;
    const { timeline } = selection;
    const makeStepAction =
      (/** @type {1 | -1} */ direction, /** @type {(step: number) => boolean} */ predicate) => () => {
        this.playback = undefined;
        selection.moveToStep(direction, predicate);
      };
    /** @type {[button: string, keys: string[], action: () => void][]} */
    const actions = [
      ["play", [" "], () => this.togglePlay()],
      ["next-event", ["ArrowRight"], makeStepAction(1, (step) => timeline.isEvent(step))],
      ["previous-event", ["ArrowLeft"], makeStepAction(-1, (step) => timeline.isEvent(step))],
      ["next-op", ["Shift ArrowRight"], makeStepAction(1, (step) => timeline.isOp(step))],
      ["previous-op", ["Shift ArrowLeft"], makeStepAction(-1, (step) => timeline.isOp(step))],
      ["", ["."], makeStepAction(1, () => true)],
      ["", [","], makeStepAction(-1, () => true)],
      ["", ["Home"], () => selection.selectStep(0)],
      ["", ["End"], () => selection.seek(timeline.end)],
      ["to-finding", ["f"], () => findings.selectCurrent()],
      ["next-finding", [], () => findings.selectNext()],
      ["zoom-in", ["+", "="], () => viewports.zoom(1.5)],
      ["zoom-out", ["-"], () => viewports.zoom(1 / 1.5)],
      ["fit", ["0"], () => viewports.fit()],
      ["", ["w"], () => viewports.pan(0, 40)],
      ["", ["a"], () => viewports.pan(40, 0)],
      ["", ["s"], () => viewports.pan(0, -40)],
      ["", ["d"], () => viewports.pan(-40, 0)],
      ["", ["]"], () => timelineView.zoom(2, selection.axisValue)],
      ["", ["["], () => timelineView.zoom(1 / 2, selection.axisValue)],
      ["up", [], () => (selection.up = selection.up === "z" ? "y" : "z")],
    ];
    for (const [button, , action] of actions) if (button) this.addListener(button, "click", action);
    addEventListener("keydown", (event) => {
      const key = event.shiftKey && event.key.startsWith("Arrow") ? `Shift ${event.key}` : event.key;
      const action = actions.find(([, keys]) => keys.includes(key))?.[2];
      const isHandledByTarget = /** @type {Element} */ (event.target).matches(
        key === " " ? "select, button, [type=checkbox]" : "select",
      );
      if (!action || isHandledByTarget || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
      selection.onChange();
    });
    this.bindFields();
  }

  /**
   * @param {string} id
   * @param {string} type
   * @param {(field: HTMLInputElement) => void} action
   */
  addListener(id, type, action) {
    getElement(id).addEventListener(type, () => {
      action(getField(id));
      this.selection.onChange();
    });
  }

  bindFields() {
    const {
      selection,
      selection: { timeline },
    } = this;
    const players = timeline.players
      .map((player, index) => ({ ...player, index }))
      .sort((a, b) => a.id - b.id);
    for (const { id, label, index } of players) {
      getElement("player").append(new Option(label === `${id}` ? `player ${id}` : label, `${index}`));
    }
    // A longer list would take seconds to build. The other lanes can be filtered by their names in the
    // timeline.
    const lanes =
      timeline.lanes.length > 2000
        ? timeline.lanes.filter(({ intervals }) => intervals.length > 0)
        : timeline.lanes;
    getElement("lane").append(...lanes.slice(0, 2000).map(createLaneOption));

    this.addListener("player", "change", ({ value }) =>
      selection.setFilters(Number(value || -1), selection.lane),
    );
    this.addListener("lane", "change", ({ value }) =>
      selection.setFilters(selection.player, timeline.lanesByIndex.get(Number(value || -1))),
    );
    this.addListener("with-ops", "change", ({ checked }) => (selection.areOpsListed = checked));
    this.addListener("axis", "change", ({ value }) => (selection.isByStep = value === "step"));
    this.addListener("scrubber", "input", ({ valueAsNumber }) => {
      const [first, last] = selection.axisRange;
      selection.seekAxisValue(first + valueAsNumber * (last - first));
    });
  }

  togglePlay() {
    const {
      selection,
      selection: {
        axisRange: [first, last],
      },
    } = this;
    if (!this.playback && selection.axisValue >= last) selection.seekAxisValue(first);
    this.playback = this.playback
      ? undefined
      : { axisValue: selection.axisValue, updateTime: performance.now() };
  }

  /** Advances playback by the time elapsed since the last call. */
  advancePlayback() {
    const { selection, playback } = this;
    if (!playback) return;
    // The user may have moved the position since the last frame.
    const wasMoved = Math.abs(playback.axisValue - selection.axisValue) > (selection.isByStep ? 0.5 : 0);
    const now = performance.now();
    const rate = Number(getField("speed").value) * (selection.isByStep ? stepsPerSecond : 1);
    const axisValue =
      (wasMoved ? selection.axisValue : playback.axisValue) + ((now - playback.updateTime) / 1000) * rate;
    this.playback = axisValue < selection.axisRange[1] ? { axisValue, updateTime: now } : undefined;
    selection.seekAxisValue(axisValue);
  }

  /** Call after the filters or the axis change. */
  reset() {
    const { selection } = this;
    getField("player").value = selection.player < 0 ? "" : `${selection.player}`;
    const isListed = getElement("lane").querySelector(`[value="${selection.lane?.index}"]`);
    if (selection.lane && !isListed) getElement("lane").append(createLaneOption(selection.lane));
    getField("lane").value = `${selection.lane?.index ?? ""}`;
    getField("with-ops").checked = selection.areOpsListed;
    getField("axis").value = selection.isByStep ? "step" : "time";
  }

  update() {
    const {
      axisValue,
      time,
      isStepSelected,
      axisRange: [first, last],
    } = this.selection;
    setText("play", this.playback ? "Pause" : "Play");
    setText("clock", `${isStepSelected ? formatSeconds(time) : time.toFixed(3)} s`);
    getField("scrubber").valueAsNumber = last > first ? (axisValue - first) / (last - first) : 0;
  }
}
