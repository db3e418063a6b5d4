// Markers and styles that the map and the side view share.

/** @import { CanvasRenderer, Color, Pixel } from "./canvas.mjs" */
/** @import { PlayerMarker, Position, Scene, ShapeState } from "./scene.mjs" */

/** @typedef {(position: Position) => Pixel} Projection */

/**
 * Draws a horizontal grid line, with `value` as its label on the left.
 * @param {CanvasRenderer} renderer
 * @param {number} y
 * @param {number} value
 */
export function drawGridLine(renderer, y, value) {
  const start = 18 + renderer.context.measureText(`${value}`).width;
  renderer
    .beginPath()
    .addPolyline([
      [start, y],
      [renderer.width, y],
    ])
    .stroke("grid", 1);
  renderer.drawText(`${value}`, [14, y + 0.5], "muted");
}

/**
 * Paints the current path. An occupied shape is hatched, so that color is not the only indicator.
 * @param {CanvasRenderer} renderer
 * @param {ShapeState} shapeState
 * @param {Color} color
 */
export function paintShape(renderer, { occupants, isSelected }, color) {
  renderer.fill(color, 0.12);
  if (occupants.length > 0) renderer.fillHatched(color);
  renderer.stroke(color, isSelected ? 2 : 1.25);
}

/**
 * @param {CanvasRenderer} renderer
 * @param {Pixel} center
 * @param {number} size
 */
export function beginDiamond(renderer, [x, y], size) {
  return renderer.beginPath().addPolyline(
    [
      [x, y - size],
      [x + size, y],
      [x, y + size],
      [x - size, y],
    ],
    true,
  );
}

/**
 * @param {CanvasRenderer} renderer
 * @param {Pixel} center
 * @param {PlayerMarker} player
 */
function drawPlayer(renderer, [x, y], { isDead, containingLanes }) {
  if (containingLanes.length > 0)
    beginDiamond(renderer, [x, y], 7.5).stroke("background", 3).fill("foreground");
  else if (!isDead)
    renderer.beginPath().addEllipse([x, y], 4.5).fill("background").stroke("foreground", 1.75);
  if (isDead) {
    renderer
      .beginPath()
      .addPolyline([
        [x - 4, y - 4],
        [x + 4, y + 4],
      ])
      .addPolyline([
        [x + 4, y - 4],
        [x - 4, y + 4],
      ]);
    renderer.stroke(containingLanes.length > 0 ? "background" : "foreground", 1.75);
  }
  renderer.occupiedBoxes.push([x - 6, y - 6, x + 6, y + 6]);
}

/**
 * Draws the point or the segment that the selected step tested.
 * @param {CanvasRenderer} renderer
 * @param {Pixel[]} pixels
 * @param {Color} color
 */
function drawTestedPath(renderer, pixels, color) {
  renderer.beginPath().addPolyline(pixels).stroke("background", 6).stroke(color, 3.5);
  renderer.beginPath().addEllipse(pixels[0], 3.5).fill(color);
  renderer
    .beginPath()
    .addEllipse(pixels[pixels.length - 1], 11)
    .fill(color, 0.15)
    .stroke(color, 1.5);
}

/**
 * @param {CanvasRenderer} renderer
 * @param {Scene} scene
 * @param {Projection} project
 */
export function drawBodies(renderer, { players, entities, testedPath, isFinding }, project) {
  renderer.beginPath();
  for (const { trail } of players) renderer.addPolyline(trail.map(project));
  renderer.stroke("muted", 1, [], 0.7).beginPath();
  for (const { segment } of players) renderer.addPolyline(segment.map(project));
  renderer.stroke("foreground", 2.5);
  for (const [x, y] of entities.map(({ position }) => project(position))) {
    renderer
      .beginPath()
      .addBox([x - 3.5, y - 3.5], [x + 3.5, y + 3.5])
      .fill("background")
      .stroke("muted", 1.5);
  }
  if (testedPath.length > 0)
    drawTestedPath(renderer, testedPath.map(project), isFinding ? "failure" : "selected");
  for (const player of players) drawPlayer(renderer, project(player.position), player);
}
