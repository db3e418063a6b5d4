// Builds the shapes and markers of one step, in coordinates that both viewports can draw.

import { Presence, getUpAxis } from "./timeline_data.mjs";
import { findPartitionPoint } from "./track.mjs";

/** @import { Selection } from "./selection.mjs" */
/** @import { Lane, Pose, TimelineData, Up, ZoneShape } from "./timeline_data.mjs" */
/** @import { Track } from "./track.mjs" */

/**
 * `u` runs to the right and `v` down the map, and `h` is the height.
 * @typedef {{u: number, v: number, h: number}} Position
 * @typedef {{label: string, occupants: number[], isSelected: boolean}} ShapeState
 * @typedef {ShapeState & {center: Position, isSolid: boolean, inner: number, outer: number,
 *   height: number}} Ring
 * @typedef {{low: number, high: number, isSphere: boolean, radius: number, positions: Position[]}} Solid
 *   A circle has one position.
 * @typedef {ShapeState & {solids: Solid[], outline: Position[][], margin: number}} Area
 * @typedef {{index: number, label: string, position: Position, isDead: boolean, isSelected: boolean,
 *   containingLanes: Lane[], trail: Position[], segment: Position[]}} PlayerMarker
 * @typedef {{rings: Ring[], areas: Area[], players: PlayerMarker[],
 *   entities: {label: string, position: Position}[], testedPath: Position[], isFinding: boolean}} Scene
 *   `testedPath` is the point or the segment that the selected step tested.
 */

/**
 * @param {number[]} point
 * @param {Up} up
 * @returns {Position}
 */
export function toPosition([x, y, z], up) {
  return up === "z" ? { u: x, v: -y, h: z } : { u: x, v: z, h: y };
}

/**
 * @param {Pose} pose
 * @param {Up} up
 */
export function buildRing(pose, up) {
  const [isSolid, inner, outer, height] = pose.slice(3);
  return {
    center: toPosition(pose, up),
    isSolid: isSolid > 0,
    inner: Math.max(inner, 0),
    outer: Math.max(outer, 0),
    height,
  };
}

/**
 * @param {ZoneShape} shape
 * @param {Pose} pose
 */
export function buildArea({ parts, outline, anchor, margin }, [x, y, z, , degrees]) {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  const toPositions = (/** @type {number[]} */ pairs) => {
    const positions = [];
    for (let index = 0; index + 1 < pairs.length; index += 2) {
      const [dx, dy] = [pairs[index] - anchor[0], pairs[index + 1] - anchor[1]];
      positions.push({ u: x + dx * cos - dy * sin, v: -(y + dx * sin + dy * cos), h: z });
    }
    return positions;
  };
  const heightOffset = z - anchor[2];
  const solids = parts.map(({ low, high, isSphere, circle, corners }) => ({
    low: low + heightOffset,
    high: high + heightOffset,
    isSphere,
    radius: circle?.[2] ?? 0,
    positions: toPositions(circle ?? corners ?? []),
  }));
  return { solids, outline: outline.map(toPositions), margin };
}

/**
 * Returns a player's positions, newest first, back to the last teleport or to `startTime`.
 * @param {Selection} selection
 * @param {Track} body
 * @param {number} startTime
 */
function buildTrail({ timeline, step, up }, body, startTime) {
  const trail = [];
  for (let row = body.findRow(step); row >= 0 && trail.length < 400; row--) {
    const values = body.getValues(row);
    if (values[3] === Presence.absent) break;
    trail.push(toPosition(values, up));
    if (values[3] === Presence.teleported || timeline.getTime(body.getStep(row)) < startTime) break;
  }
  return trail;
}

/**
 * @param {Selection} selection
 * @param {Map<number, Lane[]>} containingLanes
 * @param {boolean} isSwept
 * @returns {PlayerMarker[]}
 */
function buildPlayerMarkers(selection, containingLanes, isSwept) {
  const { timeline, step, up } = selection;
  const sweepCount = findPartitionPoint(timeline.sweeps.length, (index) => timeline.sweeps[index] <= step);
  const sweeps = isSwept && sweepCount >= 2 ? timeline.sweeps.slice(sweepCount - 2, sweepCount) : [];
  const trailSeconds = selection.player >= 0 || timeline.players.length <= 8 ? 20 : 2;
  return timeline.players.flatMap(({ label, body, continuity }, index) => {
    const values = body.getValuesAt(step);
    if (!values[3] || !selection.isPlayerVisible(index)) return [];
    const isContinuous = sweeps.length > 0 && continuity.getValuesAt(sweeps[1])[0];
    return {
      index,
      label,
      position: toPosition(values, up),
      isDead: values[3] === Presence.dead,
      isSelected: selection.isStepSelected && timeline.getPlayerIndex(step) === index,
      containingLanes: containingLanes.get(index) ?? [],
      trail: buildTrail(selection, body, selection.time - trailSeconds),
      segment: isContinuous ? sweeps.map((sweep) => toPosition(body.getValuesAt(sweep), up)) : [],
    };
  });
}

/**
 * Returns each visible lane that is live, occupied or selected, with its occupants.
 * @param {Selection} selection
 */
export function computeOccupancy(selection) {
  const { timeline, step } = selection;
  return timeline.lanes.flatMap((lane) => {
    if (!selection.isLaneVisible(lane)) return [];
    const occupants = lane.intervals
      .filter(({ player, begin, end }) => begin <= step && step < end && selection.isPlayerVisible(player))
      .map(({ player }) => player);
    return occupants.length > 0 || lane.liveness.getValuesAt(step)[0] || timeline.getLane(step) === lane
      ? { lane, occupants }
      : [];
  });
}

/**
 * @param {Selection} selection
 * @param {ReturnType<typeof computeOccupancy>} occupancy
 * @returns {Scene}
 */
export function buildScene(selection, occupancy) {
  const { timeline, step, up } = selection;
  const annotation = selection.isStepSelected ? timeline.getAnnotation(step) : undefined;
  const selectedLane = annotation && timeline.getLane(step);
  /** @type {Scene} */
  const scene = {
    rings: [],
    areas: [],
    players: [],
    entities: [],
    testedPath: [],
    isFinding: timeline.getKind(step) === "finding",
  };
  /** @type {(shapeState: ShapeState, shape: ZoneShape | undefined, pose: Pose) => void} */
  const addShape = (shapeState, shape, pose) => {
    if (!shape) scene.rings.push({ ...shapeState, ...buildRing(pose, up) });
    else if (pose[3]) scene.areas.push({ ...shapeState, ...buildArea(shape, pose) });
  };

  /** @type {Map<number, Lane[]>} */
  const containingLanes = new Map();
  for (const { lane, occupants } of occupancy) {
    for (const player of occupants)
      containingLanes.set(player, [...(containingLanes.get(player) ?? []), lane]);
    // The selected step may refer to an earlier sweep or poll, and then supplies the pose at that time.
    const isSelected = lane === selectedLane;
    const pose = (isSelected && (annotation?.band ?? annotation?.placement)) || lane.pose.getValuesAt(step);
    if (getUpAxis(lane) === up && pose.length > 0)
      addShape({ label: lane.name, occupants, isSelected }, lane.shape, pose);
  }
  const hasSameUpAxis = getUpAxis(annotation) === up;
  if (hasSameUpAxis && !selectedLane) {
    const queryState = { label: "", occupants: [], isSelected: true };
    addShape(
      queryState,
      timeline.shapes[annotation?.shape ?? -1],
      annotation?.band ?? annotation?.placement ?? [],
    );
  }

  scene.players = buildPlayerMarkers(selection, containingLanes, scene.rings.length > 0);
  scene.entities = timeline.entities.flatMap(({ id, body }) => {
    const values = body.getValuesAt(step);
    return values[3] ? { label: `entity ${id}`, position: toPosition(values, up) } : [];
  });
  scene.testedPath = (hasSameUpAxis ? [annotation?.from, annotation?.to] : []).flatMap((point) =>
    point ? toPosition(point, up) : [],
  );
  return scene;
}
