// Draws the view from above.

import { computeTicks } from "./canvas.mjs";
import { drawBodies, drawGridLine, paintShape } from "./markers.mjs";

/** @import { Camera } from "./camera.mjs" */
/** @import { CanvasRenderer, Pixel } from "./canvas.mjs" */
/** @import { Area, Position, Ring, Scene } from "./scene.mjs" */
/** @import { Up } from "./timeline_data.mjs" */

/** A canvas cannot draw a much larger circle. */
const maxPixelRadius = 1e6;
/** With more players in view, only those that are selected or inside a shape get a label. */
const maxLabelCount = 16;

/**
 * @param {CanvasRenderer} renderer
 * @param {Camera} camera
 * @param {Up} up
 */
function drawGrid(renderer, camera, up) {
  const [first, last] = [camera.unproject([0, 0]), camera.unproject([renderer.width, renderer.height])];
  for (const u of computeTicks(first.u, last.u, 60 / camera.scale)) {
    const x = Math.round(camera.project({ u, v: 0, h: 0 })[0]) + 0.5;
    renderer
      .beginPath()
      .addPolyline([
        [x, 0],
        [x, renderer.height - 16],
      ])
      .stroke("grid", 1);
    if (x > 40 && x < renderer.width - 16)
      renderer.drawText(`${u}`, [x, renderer.height - 8], "muted", "center");
  }
  for (const v of computeTicks(first.v, last.v, 60 / camera.scale)) {
    const y = Math.round(camera.project({ u: 0, v, h: 0 })[1]) + 0.5;
    if (y > 32 && y < renderer.height - 20) drawGridLine(renderer, y, up === "z" ? -v : v);
  }
}

/**
 * @param {CanvasRenderer} renderer
 * @param {Camera} camera
 * @param {Ring} ring
 */
function drawRing(renderer, camera, ring) {
  const [x, y] = camera.project(ring.center);
  renderer.beginPath();
  for (const radius of [ring.inner, ring.outer])
    renderer.addEllipse([x, y], Math.min(radius * camera.scale, maxPixelRadius));
  if (ring.isSolid) paintShape(renderer, ring, "hazard");
  else renderer.stroke("hazard", 1, [], 0.4);
  renderer
    .beginPath()
    .addPolyline([
      [x - 4, y],
      [x + 4, y],
    ])
    .addPolyline([
      [x, y - 4],
      [x, y + 4],
    ])
    .stroke("hazard", 1.5);
}

/**
 * @param {CanvasRenderer} renderer
 * @param {Camera} camera
 * @param {Area} area
 */
function drawArea(renderer, camera, area) {
  for (const { positions, radius } of area.solids) {
    if (positions.length === 1)
      renderer.beginPath().addEllipse(camera.project(positions[0]), radius * camera.scale);
    else renderer.beginPath().addPolyline(positions.map(camera.project), true);
    paintShape(renderer, area, "zone");
  }
  renderer.beginPath();
  for (const polyline of area.outline) renderer.addPolyline(polyline.map(camera.project));
  renderer.stroke("zone", 1.25, [6, 4]);
}

/**
 * @param {CanvasRenderer} renderer
 * @param {Camera} camera
 * @param {Scene} scene
 */
function drawLabels(renderer, camera, scene) {
  const { rings, areas } = scene;
  const isInView = (/** @type {{position: Position}} */ { position }) => {
    const [x, y] = camera.project(position);
    return x >= 0 && x <= renderer.width && y >= 0 && y <= renderer.height;
  };
  const players = scene.players.filter(isInView);
  const isCrowded = players.length > maxLabelCount;
  const priorityPlayers = players
    .filter(({ isSelected, containingLanes }) => isSelected || containingLanes.length > 0)
    .sort((a, b) => Number(b.isSelected) - Number(a.isSelected));
  for (const { label, position, containingLanes, isSelected } of priorityPlayers.slice(0, 100)) {
    const laneNames = isCrowded && !isSelected ? "" : containingLanes.map(({ name }) => name).join(", ");
    renderer.drawLabel(
      laneNames ? `${label} in ${laneNames}` : label,
      camera.project(position),
      "foreground",
    );
  }
  for (const { label, center, outer } of rings.slice(0, 100)) {
    const offset = outer * camera.scale < renderer.width ? outer * Math.SQRT1_2 : 0;
    renderer.drawLabel(label, camera.project({ u: center.u + offset, v: center.v - offset, h: 0 }), "hazard");
  }
  for (const {
    label,
    solids: [{ positions, radius }],
  } of areas.slice(0, 100)) {
    const corner = positions.reduce((best, position) =>
      position.u - position.v > best.u - best.v ? position : best,
    );
    const offset = radius * Math.SQRT1_2;
    renderer.drawLabel(label, camera.project({ u: corner.u + offset, v: corner.v - offset, h: 0 }), "zone");
  }
  const otherBodies = [
    ...players.filter((player) => !priorityPlayers.includes(player)),
    ...scene.entities.filter(isInView),
  ];
  if (otherBodies.length <= maxLabelCount)
    for (const { label, position } of otherBodies)
      renderer.drawLabel(label, camera.project(position), "muted");
}

/**
 * @param {Camera} camera
 * @param {Scene} scene
 * @param {Up} up
 */
export function drawMap(camera, scene, up) {
  const { renderer } = camera;
  renderer.clear();
  drawGrid(renderer, camera, up);
  for (const area of scene.areas) drawArea(renderer, camera, area);
  for (const ring of scene.rings) drawRing(renderer, camera, ring);

  // The distance that the explanation reports.
  const selected = scene.rings.find((ring) => ring.isSelected);
  if (selected && scene.testedPath.length > 0) {
    const ends = [selected.center, ...scene.testedPath.slice(-1)].map(camera.project);
    renderer
      .beginPath()
      .addPolyline(ends)
      .stroke(scene.isFinding ? "failure" : "selected", 1, [2, 3]);
  }
  drawBodies(renderer, scene, camera.project);
  drawLabels(renderer, camera, scene);
}
