// Draws the side view. It shares the map's horizontal range, and has a separate vertical scale.

import { computeTicks } from "./canvas.mjs";
import { Range } from "./extent.mjs";
import { drawBodies, drawGridLine, paintShape } from "./markers.mjs";

/** @import { Camera } from "./camera.mjs" */
/** @import { CanvasRenderer } from "./canvas.mjs" */
/** @import { Projection } from "./markers.mjs" */
/** @import { Area, Ring, Scene } from "./scene.mjs" */

/**
 * Draws a cross-section through the ring's anchor, over a faint silhouette of the ring.
 * @param {CanvasRenderer} renderer
 * @param {Ring} ring
 * @param {Projection} project
 */
function drawRingSide(renderer, ring, project) {
  const {
    center: { u, h },
    inner,
    outer,
    height,
  } = ring;
  const addSection = (/** @type {number} */ left, /** @type {number} */ right) =>
    renderer.addBox(
      project({ u: u + left, v: 0, h: h + height }),
      project({ u: u + right, v: 0, h: h - height }),
    );
  if (!ring.isSolid) return;
  renderer.beginPath();
  addSection(-outer, outer).fill("hazard", 0.04).stroke("hazard", 1, [], 0.35).beginPath();
  if (inner > 0) addSection(-outer, -inner);
  paintShape(addSection(inner > 0 ? inner : -outer, outer), ring, "hazard");
}

/**
 * @param {CanvasRenderer} renderer
 * @param {Area} area
 * @param {Projection} project
 */
function drawAreaSide(renderer, area, project) {
  for (const { positions, radius, low, high, isSphere } of area.solids) {
    const horizontalRange = new Range();
    for (const { u } of positions) horizontalRange.add(u);
    const beginOutline = (/** @type {number} */ margin) => {
      const [left, top] = project({ u: horizontalRange.low - radius - margin, v: 0, h: high + margin });
      const [right, bottom] = project({ u: horizontalRange.high + radius + margin, v: 0, h: low - margin });
      if (isSphere && right >= left) {
        return renderer
          .beginPath()
          .addEllipse([(left + right) / 2, (top + bottom) / 2], (right - left) / 2, (bottom - top) / 2);
      }
      const [x, y] = project({ u: horizontalRange.low - radius, v: 0, h: high });
      return renderer
        .beginPath()
        .addBox([left, top], [right, bottom], { x: Math.abs(x - left), y: Math.abs(y - top) });
    };
    paintShape(beginOutline(0), area, "zone");
    if (area.margin > 0) beginOutline(area.margin).stroke("zone", 1.25, [6, 4]);
  }
}

/**
 * @param {CanvasRenderer} renderer
 * @param {Camera} camera
 * @param {Scene} scene
 * @param {Range} heights
 */
export function drawSide(renderer, camera, scene, heights) {
  renderer.clear();
  const scale = Math.max(renderer.height - 28, 10) / Math.max(heights.size, 2);
  /** @type {Projection} */
  const project = (position) => [
    camera.project(position)[0],
    renderer.height / 2 + 2 - (position.h - heights.middle) * scale,
  ];

  const halfHeight = renderer.height / 2 / scale;
  for (const h of computeTicks(heights.middle - halfHeight, heights.middle + halfHeight, 16 / scale)) {
    const y = Math.round(project({ u: 0, v: 0, h })[1]) + 0.5;
    if (y > 6 && y < renderer.height - 6) drawGridLine(renderer, y, h);
  }
  for (const area of scene.areas) drawAreaSide(renderer, area, project);
  for (const ring of scene.rings) drawRingSide(renderer, ring, project);
  drawBodies(renderer, scene, project);
}
