// html.cpp joins these modules into one, so each import is a single line and top-level names are unique.

import { Controls } from "./controls.mjs";
import { getElement } from "./dom.mjs";
import { FindingsPanel } from "./findings_panel.mjs";
import { buildScene, computeOccupancy } from "./scene.mjs";
import { Selection } from "./selection.mjs";
import { StepPanel } from "./step_panel.mjs";
import { TimelineData } from "./timeline_data.mjs";
import { TimelineView } from "./timeline_view.mjs";
import { applyUrlState, formatUrlState } from "./url_state.mjs";
import { Viewports } from "./viewports.mjs";

class App {
  isDrawScheduled = false;
  /** The state at the last layout and camera reset, and the last step that was scrolled into view. */
  layoutKey = "";
  cameraKey = "";
  selectedStep = -1;
  /** @type {number | undefined} */
  urlTimer = undefined;

  /** @param {any} data */
  constructor(data) {
    this.selection = new Selection(new TimelineData(data.timeline), () => this.scheduleDraw());
    this.findings = new FindingsPanel(this.selection, data.report);
    this.viewports = new Viewports(this.selection);
    this.timelineView = new TimelineView(this.selection, data.report.findings);
    this.panel = new StepPanel(this.selection);
    this.controls = new Controls(this.selection, this);
  }

  start() {
    const { selection, viewports } = this;
    if (!applyUrlState(selection, location.hash) && !this.findings.selectCurrent()) this.selectInitialStep();
    addEventListener("hashchange", () => applyUrlState(selection, location.hash));
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", selection.onChange);
    this.draw();
    new ResizeObserver(() => {
      if (!viewports.isCameraManual) viewports.fit();
      this.selectedStep = -1;
      this.scheduleDraw();
    }).observe(getElement("map-viewport"));
  }

  /** Selects the first entry or query result of a short timeline, since step 0 is usually empty. */
  selectInitialStep() {
    const {
      selection,
      selection: { timeline },
    } = this;
    selection.seek(timeline.start);
    const [first] =
      timeline.length < 500
        ? timeline.filterSteps((step) => timeline.isEvent(step) && !!timeline.getAnnotation(step)?.to)
        : [];
    if (first) selection.selectStep(first);
  }

  scheduleDraw() {
    if (this.isDrawScheduled) return;
    this.isDrawScheduled = true;
    requestAnimationFrame(() => {
      this.isDrawScheduled = false;
      this.controls.advancePlayback();
      this.draw();
    });
  }

  draw() {
    const { selection, viewports, timelineView, panel, controls } = this;
    const filters = `${selection.player} ${selection.lane?.index}`;
    const layoutKey = `${filters} ${selection.isByStep} ${selection.areOpsListed}`;
    if (layoutKey !== this.layoutKey) for (const part of [timelineView, panel, controls]) part.reset();
    if (`${filters} ${selection.up}` !== this.cameraKey) viewports.reset();
    const selectedStep = selection.isStepSelected ? selection.step : -1;
    const isNewlySelected = selectedStep >= 0 && selectedStep !== this.selectedStep;
    Object.assign(this, { layoutKey, cameraKey: `${filters} ${selection.up}`, selectedStep });

    const occupancy = computeOccupancy(selection);
    if (isNewlySelected) timelineView.revealSelectedLane();
    viewports.draw(buildScene(selection, occupancy), isNewlySelected);
    timelineView.draw();
    panel.update(occupancy);
    controls.update();

    // Debounced, since browsers rate-limit `history.replaceState`.
    clearTimeout(this.urlTimer);
    this.urlTimer = window.setTimeout(() => history.replaceState(null, "", formatUrlState(selection)), 150);
  }
}

new App(JSON.parse(getElement("data").textContent ?? "")).start();
getElement("data").remove();
