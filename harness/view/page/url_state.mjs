// The URL fragment stores the position and the filters: #t=1.25, #line=40 or #step=7, with &player= and
// &lane=.

/** @import { Selection } from "./selection.mjs" */

/** @param {Selection} selection */
export function formatUrlState(selection) {
  const fields = new URLSearchParams({ t: `${Number(selection.time.toFixed(9))}` });
  if (selection.isStepSelected) fields.set("step", `${selection.step}`);
  if (selection.player >= 0) fields.set("player", `${selection.timeline.players[selection.player].id}`);
  if (selection.lane) fields.set("lane", `${selection.lane.index}`);
  return `#${fields}`;
}

/**
 * Applies the fragment `hash` to `selection`. Returns whether it specifies a position.
 * @param {Selection} selection
 * @param {string} hash
 */
export function applyUrlState(selection, hash) {
  const { timeline } = selection;
  const fields = new URLSearchParams(hash.slice(1));
  const [time, step, line, player, lane] = ["t", "step", "line", "player", "lane"].map((name) =>
    Number(fields.get(name) || NaN),
  );
  selection.setFilters(
    timeline.players.findIndex(({ id }) => id === player),
    timeline.lanesByIndex.get(lane),
  );

  // Steps count from the start of a page's window, so `time` overrides a step from a page with another
  // window.
  const isValidStep =
    Number.isInteger(step) &&
    step >= 0 &&
    step < timeline.length &&
    !(Math.abs(timeline.getTime(step) - time) > 1e-6);
  const [stepOnLine] = line > 0 ? timeline.filterSteps((item) => timeline.getLine(item) === line) : [];
  if (isValidStep) selection.selectStep(step);
  else if (stepOnLine !== undefined) selection.selectStep(stepOnLine);
  else if (!Number.isNaN(time)) selection.seek(time);
  else return false;
  return true;
}
