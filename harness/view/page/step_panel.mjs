// The side panel: the selected step and its explanation, the current occupants, and the list of steps.

import { createElement, getElement, setText } from "./dom.mjs";
import { findPartitionPoint } from "./track.mjs";

/** @import { computeOccupancy } from "./scene.mjs" */
/** @import { Selection } from "./selection.mjs" */
/** @import { TimelineData } from "./timeline_data.mjs" */

/** The number of rows in the document on each side of the selected step. */
const contextRowCount = 30;

/** @param {number} seconds */
export function formatSeconds(seconds) {
  return seconds.toFixed(9).replace(/0{1,6}$/, "");
}

/**
 * @param {TimelineData} timeline
 * @param {number} step
 */
function describeCause(timeline, step) {
  let op = step;
  while (op > 0 && !timeline.isOp(op)) op--;
  return op === step || op === 0 ? "" : `During line ${timeline.getLine(op)}: ${timeline.getText(op)}`;
}

export class StepPanel {
  /** @type {number[]} */
  listedSteps = [];
  /** Indices into `listedSteps`: the first step that has a row, and the highlighted step. */
  firstIndex = -1;
  markedIndex = -1;
  occupantsKey = "";
  /** When the rows were last created, from `performance.now()`. */
  renderTime = 0;

  /** @param {Selection} selection */
  constructor(selection) {
    this.selection = selection;
    getElement("steps").addEventListener("click", ({ target }) => {
      const step = /** @type {HTMLElement} */ (target).closest("li")?.dataset.step;
      if (step) selection.selectStep(Number(step));
    });
  }

  /** Call after the filters change. */
  reset() {
    this.listedSteps = this.selection.timeline.filterSteps(
      (step) => step > 0 && this.selection.isStepListed(step),
    );
    this.firstIndex = -1;
  }

  /** @param {ReturnType<typeof computeOccupancy>} occupancy */
  update(occupancy) {
    const { selection, listedSteps } = this;
    const index = findPartitionPoint(listedSteps.length, (item) => listedSteps[item] <= selection.step) - 1;
    this.updateSelectedStep(selection.isStepSelected ? selection.step : (listedSteps[index] ?? 0));
    this.updateOccupants(occupancy.filter(({ occupants }) => occupants.length > 0));
    this.updateStepList(index);
  }

  /** @param {number} step */
  updateSelectedStep(step) {
    const { timeline, isStepSelected } = this.selection;
    const line = timeline.getLine(step) > 0 ? ` · line ${timeline.getLine(step)}` : "";
    getElement("selected").className = timeline.getKind(step);
    const prefix = isStepSelected || step === 0 ? "At" : "Latest, at";
    setText("selected-location", `${prefix} ${formatSeconds(timeline.getTime(step))} s${line}`);
    setText("selected-text", timeline.getText(step));
    setText("explanation", timeline.getAnnotation(step)?.explanation ?? "");
    setText(
      "cause",
      step > 0 ? describeCause(timeline, step) : "The right arrow steps to the next event, and Space plays.",
    );
  }

  /** @param {ReturnType<typeof computeOccupancy>} occupied */
  updateOccupants(occupied) {
    const key = occupied.map(({ lane, occupants }) => `${lane.index}:${occupants}`).join(" ");
    if (key === this.occupantsKey) return;
    this.occupantsKey = key;
    const count = new Set(occupied.flatMap(({ occupants }) => occupants)).size;
    setText("inside-heading", count > 1 ? `${count} inside now` : "Inside now");
    const entries = occupied.slice(0, 1000).map(({ lane, occupants }) => {
      const names = occupants.map((player) => this.selection.timeline.players[player].label).join(", ");
      return createElement(
        "div",
        "",
        createElement("dt", lane.kind, lane.name),
        createElement("dd", "", names),
      );
    });
    getElement("inside").replaceChildren(...entries);
  }

  /** @param {number} index An index into `listedSteps`, or -1 before the first. */
  updateStepList(index) {
    const { selection, listedSteps } = this;
    const list = getElement("steps");
    const count = Math.min(listedSteps.length, 2 * contextRowCount);
    const firstIndex = Math.max(Math.min(index - contextRowCount, listedSteps.length - count), 0);
    const isStale = this.firstIndex < 0 || Math.abs(firstIndex - this.firstIndex) > contextRowCount / 2;
    // Throttled during playback and scrubbing: creating rows is most of a frame's work.
    if (
      isStale &&
      this.firstIndex >= 0 &&
      !selection.isStepSelected &&
      performance.now() - this.renderTime < 150
    )
      return selection.onChange();
    if (isStale) {
      this.renderTime = performance.now();
      this.firstIndex = firstIndex;
      const rows = listedSteps.slice(firstIndex, firstIndex + count).map((step) => this.createRow(step));
      if (firstIndex > 0) rows.unshift(this.createRow(listedSteps[firstIndex - 1], `${firstIndex} earlier…`));
      const laterCount = listedSteps.length - firstIndex - count;
      if (laterCount > 0) rows.push(this.createRow(listedSteps[firstIndex + count], `${laterCount} later…`));
      list.replaceChildren(...rows);
    }
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const row = /** @type {HTMLElement | null} */ (list.querySelector(`[data-step="${listedSteps[index]}"]`));
    row?.setAttribute(
      "aria-current",
      selection.isStepSelected && listedSteps[index] === selection.step ? "true" : "time",
    );
    if (!isStale && index === this.markedIndex) return;
    this.markedIndex = index;
    const top = row?.offsetTop ?? 0;
    if (isStale || top < list.scrollTop || top + 44 > list.scrollTop + list.clientHeight) {
      list.scrollTop = Math.round((top - list.clientHeight / 2) / 22) * 22;
    }
  }

  /**
   * @param {number} step
   * @param {string} [summaryText] The text of a row that represents all the steps beyond the list.
   */
  createRow(step, summaryText) {
    const { timeline } = this.selection;
    const time = createElement(
      "time",
      "",
      timeline.getTime(step).toFixed(3).padStart(timeline.end.toFixed(3).length, "\u00a0"),
    );
    const row = summaryText
      ? createElement("li", "more", summaryText)
      : createElement("li", timeline.getKind(step), time, createElement("span", "", timeline.getText(step)));
    row.dataset.step = `${step}`;
    return row;
  }
}
