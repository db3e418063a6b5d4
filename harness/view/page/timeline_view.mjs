// The ruler and the lanes. They are redrawn only when they change; the cursor is a separate element.

import { CanvasRenderer, computeTicks } from "./canvas.mjs";
import { addDragListener, addWheelListener, getCanvas, getElement } from "./dom.mjs";
import { LaneRenderer, getLifetimes } from "./lane_renderer.mjs";

/** @import { Selection } from "./selection.mjs" */
/** @import { Finding } from "./timeline_data.mjs" */

export class TimelineView {
  ruler = new CanvasRenderer(getCanvas("ruler"));
  renderer = new CanvasRenderer(getCanvas("lanes"));
  /** @type {LaneRenderer[]} */
  laneRenderers = [];
  /** The visible range of the axis. */
  from = 0;
  to = 1;
  /** The scroll position, size and theme at the last draw. */
  drawKey = "";

  /**
   * @param {Selection} selection
   * @param {Finding[]} findings
   */
  constructor(selection, findings) {
    this.selection = selection;
    this.findings = findings;
    for (const { canvas } of [this.ruler, this.renderer])
      addDragListener(canvas, (event) => this.handlePointer(event));
    addWheelListener(this.ruler.canvas, (factor, event) =>
      this.zoom(factor, this.toAxisValue(event.offsetX)),
    );
    getElement("lanes-scroll").addEventListener("scroll", selection.onChange);
  }

  get nameWidth() {
    return this.renderer.width < 600 ? 96 : 200;
  }

  get scale() {
    return (this.renderer.width - this.nameWidth - 20) / (this.to - this.from || 1);
  }

  /** @param {number} axisValue */
  toX(axisValue) {
    return this.nameWidth + (axisValue - this.from) * this.scale;
  }

  /** @param {number} x */
  toAxisValue(x) {
    return Math.min(Math.max(this.from + (x - this.nameWidth) / this.scale, this.from), this.to);
  }

  /** Call after the filters or the axis change. */
  reset() {
    [this.from, this.to] = this.selection.axisRange;
    this.layOutLanes();
  }

  /**
   * @param {number} factor
   * @param {number} pivot
   */
  zoom(factor, pivot) {
    const [first, last] = this.selection.axisRange;
    if (factor > 1 && this.to - this.from < (this.selection.isByStep ? 5 : 0.01)) return;
    this.from = Math.max(pivot - (pivot - this.from) / factor, first);
    this.to = Math.min(pivot + (this.to - pivot) / factor, last);
    this.layOutLanes();
    this.selection.onChange();
  }

  layOutLanes() {
    const { selection } = this;
    let top = 0;
    this.laneRenderers = selection.timeline.lanes.flatMap((lane) => {
      const lifetimes = getLifetimes(selection, lane);
      const isInView =
        lifetimes.length === 0 || lifetimes.some(([start, end]) => start <= this.to && end >= this.from);
      if (!selection.isLaneVisible(lane) || !isInView) return [];
      const laneRenderer = new LaneRenderer(selection, lane, top);
      top += laneRenderer.height;
      return laneRenderer;
    });
    getElement("lanes-height").style.height = `${Math.max(top, 28)}px`;
    this.drawKey = "";
  }

  /**
   * A press on a lane's name toggles its filter, one on an end of a bar selects that event, and any other
   * scrubs.
   * @param {PointerEvent} event
   */
  handlePointer({ type, target, offsetX, offsetY }) {
    const { selection } = this;
    const y = offsetY + getElement("lanes-scroll").scrollTop;
    const isPress = type === "pointerdown" && target === this.renderer.canvas;
    const laneRenderer = isPress ? this.laneRenderers.find(({ top, height }) => y < top + height) : undefined;
    if (laneRenderer && offsetX < this.nameWidth - 8) {
      return selection.setFilters(selection.player, selection.lane ? undefined : laneRenderer.lane);
    }
    const edge = laneRenderer
      ?.getEdgeSteps(y)
      .find((step) => Math.abs(this.toX(selection.getAxisValue(step)) - offsetX) <= 6);
    if (edge === undefined) selection.seekAxisValue(this.toAxisValue(offsetX));
    else selection.selectStep(edge);
  }

  /** Scrolls the selected step's lane into view. */
  revealSelectedLane() {
    this.scrollToCursor();
    const laneRenderer = this.laneRenderers.find(
      ({ lane }) => lane === this.selection.timeline.getLane(this.selection.step),
    );
    const scroller = getElement("lanes-scroll");
    if (!laneRenderer) return;
    scroller.scrollTop = Math.min(
      Math.max(scroller.scrollTop, laneRenderer.top + laneRenderer.height - scroller.clientHeight),
      laneRenderer.top,
    );
  }

  scrollToCursor() {
    const {
      axisValue,
      axisRange: [first, last],
    } = this.selection;
    if (axisValue >= this.from && axisValue <= this.to) return;
    const length = this.to - this.from;
    this.from = Math.max(Math.min(axisValue - length / 4, last - length), first);
    this.to = Math.min(Math.max(this.from + length, axisValue), last);
    this.layOutLanes();
  }

  draw() {
    const { renderer, selection } = this;
    this.scrollToCursor();
    renderer.updateSize();
    const { scrollTop } = getElement("lanes-scroll");
    const drawKey = [
      scrollTop,
      renderer.width,
      renderer.height,
      devicePixelRatio,
      getComputedStyle(renderer.canvas).color,
    ].join();
    if (drawKey !== this.drawKey) this.drawLanes(scrollTop);
    this.drawKey = drawKey;
    getElement("cursor").style.translate = `${this.toX(selection.axisValue)}px`;
  }

  /** @param {number} scrollTop */
  drawLanes(scrollTop) {
    const { renderer, ruler, selection } = this;
    renderer.clear();
    ruler.clear();
    for (const tick of computeTicks(
      this.from,
      this.to,
      Math.max(70 / this.scale, selection.isByStep ? 1 : 0),
    )) {
      const x = Math.round(this.toX(tick)) + 0.5;
      ruler.drawText(`${tick}`, [x, 9], "muted", "center");
      renderer
        .beginPath()
        .addPolyline([
          [x, 0],
          [x, renderer.height],
        ])
        .stroke("grid", 1);
    }
    ruler.drawText(selection.isByStep ? "step" : "seconds", [14, 9], "muted");

    for (const laneRenderer of this.laneRenderers) {
      const top = laneRenderer.top - scrollTop;
      if (top < renderer.height && top + laneRenderer.height > 0)
        laneRenderer.draw(renderer, top, this.nameWidth, (axisValue) => this.toX(axisValue));
    }
    if (this.laneRenderers.length === 0) renderer.drawText("No hazards or tracked zones", [14, 14], "muted");

    for (const { step } of this.findings) {
      const x = this.toX(selection.getAxisValue(step));
      if (step < 0 || x < this.nameWidth) continue;
      renderer
        .beginPath()
        .addPolyline([
          [x, 0],
          [x, renderer.height],
        ])
        .stroke("failure", 6, [], 0.45);
      ruler
        .beginPath()
        .addBox([x - 9, 1], [x + 9, 17], 4)
        .stroke("background", 8)
        .fill("failure");
      ruler.drawText("!", [x, 9.5], "background", "center");
    }
  }
}
