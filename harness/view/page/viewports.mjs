// The map and the side view, with their shared camera.

import { Camera } from "./camera.mjs";
import { CanvasRenderer } from "./canvas.mjs";
import { addDragListener, addWheelListener, getCanvas, getElement, setText } from "./dom.mjs";
import { Extent, Range, computeSelectedExtent, computeTimelineExtent } from "./extent.mjs";
import { drawMap } from "./map.mjs";
import { drawSide } from "./side_view.mjs";

/** @import { Scene } from "./scene.mjs" */
/** @import { Selection } from "./selection.mjs" */

export class Viewports {
  camera = new Camera(new CanvasRenderer(getCanvas("map")));
  sideRenderer = new CanvasRenderer(getCanvas("side"));
  fullExtent = new Extent();
  /** The user has panned or zoomed, so a resize of the window does not refit the camera. */
  isCameraManual = false;

  /** @param {Selection} selection */
  constructor(selection) {
    this.selection = selection;
    const { camera, sideRenderer } = this;
    addDragListener(camera.renderer.canvas, (_, dx, dy) => this.pan(dx, dy));
    addDragListener(sideRenderer.canvas, (_, dx) => this.pan(dx, 0));
    addWheelListener(camera.renderer.canvas, (factor, event) =>
      this.zoom(factor, [event.offsetX, event.offsetY]),
    );
    addWheelListener(sideRenderer.canvas, (factor, event) =>
      this.zoom(factor, [event.offsetX, camera.renderer.height / 2]),
    );
    getElement("up").hidden = selection.timeline.upAxes.size < 2;
    getElement("legend-segment").hidden = !selection.timeline.hasHazards;
    getElement("legend-band").hidden = !selection.timeline.hasZones;
  }

  /** Call after the filters or the up axis change. */
  reset() {
    const isZUp = this.selection.up === "z";
    setText("map-axes", isZUp ? "From above: x →, y ↑" : "From above: x →, z ↓");
    setText("side-axes", isZUp ? "From the side: z ↑" : "From the side: y ↑");
    setText("up", isZUp ? "Turn to Y up" : "Turn to Z up");
    this.fullExtent = computeTimelineExtent(this.selection);
    this.fit();
  }

  fit() {
    this.camera.renderer.updateSize();
    this.camera.fitExtent(this.fullExtent);
    this.isCameraManual = false;
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    this.camera.pan(dx, dy);
    this.isCameraManual = true;
    this.selection.onChange();
  }

  /** @param {Parameters<Camera["zoom"]>} zoom */
  zoom(...zoom) {
    this.camera.zoom(...zoom);
    this.pan(0, 0);
  }

  /**
   * @param {Scene} scene
   * @param {boolean} isNewlySelected
   */
  draw(scene, isNewlySelected) {
    const selected = computeSelectedExtent(scene);
    // Preserve a manual zoom: follow only the tested path.
    const targetExtent = this.isCameraManual
      ? computeSelectedExtent({ ...scene, rings: [], areas: [] })
      : selected;
    if (isNewlySelected) this.camera.reveal(targetExtent, this.isCameraManual);
    const heights = new Range();
    // A very high position at another time must not flatten the selected shape.
    const isTooSmall = selected.h.size > 0 && selected.h.size * 3 < this.fullExtent.h.size;
    for (const { h } of isTooSmall ? [selected] : [this.fullExtent, selected])
      [h.low, h.high].forEach((height) => heights.add(height));
    drawMap(this.camera, scene, this.selection.up);
    drawSide(this.sideRenderer, this.camera, scene, heights);
  }
}
