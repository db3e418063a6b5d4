// The transcripts for the browser tests, the screenshots and the benchmark.

/** @param {number} seconds */
const advance = (seconds) => ({ op: "advance", seconds });

/**
 * @param {number} player
 * @param {number[]} position
 */
const move = (player, position) => ({ op: "move", player, position });

/** runner sprints through a thin ring between two sweeps. walker walks into it, and jumper jumps over it. */
export const sprint = [
  { op: "hazard.define", id: 1, inner: 9, outer: 11, height: 3 },
  { op: "hazard.define", id: 2, outer: { base: 2, rate: 1 }, height: 2, duration: 1.5 },
  { op: "join", player: 7, name: "runner", position: [-2, 0, -5] },
  { op: "join", player: 8, name: "walker", position: [-17, 0, 7] },
  { op: "join", player: 9, name: "jumper", position: [-1, 0, 4] },
  { op: "hazard.spawn", id: 1, anchor: [0, 0, 0] },
  { op: "hazard.spawn", id: 2, anchor: [21, 0, 4] },
  ...[
    [
      [0, 0, -4],
      [-14, 0, 7],
      [1, 1, 5],
    ],
    [
      [2, 0, -2],
      [-11, 0, 6],
      [3, 4, 6],
    ],
    [
      [5, 0, -0.5],
      [-9, 0, 4],
      [5, 5, 7],
    ],
    [
      [8, 0, 0],
      [-9.5, 0, 2],
      [7, 5, 7.5],
    ],
    [
      [12, 0, 0],
      [-10, 0, 0],
      [9.5, 4, 8],
    ],
    [
      [16, 0, 1],
      [-9.5, 0, -2],
      [12, 1, 8],
    ],
    [
      [20, 0, 3],
      [-7, 0, -3],
      [14, 0, 8],
    ],
  ].flatMap((positions) => [
    advance(0.125),
    ...positions.map((position, index) => move(7 + index, position)),
  ]),
  advance(0.75),
];

export const courtyard = {
  shape: "poly",
  points: [
    [0, 0],
    [30, 0],
    [30, 20],
    [20, 20],
    [20, 8],
    [10, 8],
    [10, 20],
    [0, 20],
  ],
  minZ: 0,
  maxZ: 5,
};

/** A walk through one arm of a concave zone, across its notch and into the other, past a zone on a van. */
export const concave = [
  { op: "join", player: 1, name: "runner", position: [-8, 12, 1] },
  { op: "entity.place", entity: 5, position: [42, 4, 1], yaw: 0 },
  ...[
    { id: "courtyard", ...courtyard, hysteresis: 2 },
    {
      id: "van",
      shape: "box",
      position: [0, 0, 0],
      size: [7, 3, 3],
      attach: { entity: 5, followHeading: true },
    },
  ].map((zone) => ({
    op: "zone.create",
    player: 1,
    owner: "town",
    zone: { ...zone, enterEvent: "in", exitEvent: "out" },
  })),
  ...[
    [-4, 13],
    [1, 15],
    [6, 16],
    [11, 15],
    [14, 14],
    [18, 13],
    [22, 11],
    [27, 10],
    [33, 9],
    [38, 8],
    [42, 9],
  ].flatMap(([x, y], index) => [
    move(1, [x, y, 1]),
    { op: "entity.place", entity: 5, position: [42, 4 + index / 2, 1], yaw: index * 6 },
    advance(0.2),
  ]),
];

/** A game's log in which runner never leaves the ring before it retires. */
export const lostExit = [
  { op: "hazard.define", id: 1, inner: 9, outer: 11 },
  { op: "join", player: 7, name: "runner", position: [4, 0, -3] },
  { op: "hazard.spawn", id: 1, anchor: [0, 0, 0], as: "ring" },
  { t: 0, event: "Hazard.Spawned", serial: 40, id: 1 },
  advance(0.125),
  move(7, [10, 0, 0]),
  advance(0.125),
  { t: 0.25, event: "Hazard.Entered", serial: 40, player: 7 },
  advance(0.25),
  { op: "hazard.stop", hazard: "ring" },
  { t: 0.5, event: "Hazard.Retired", serial: 40 },
  advance(0.25),
];

/**
 * Players who each move 20 times a second, among eight zones and a new growing ring every three seconds.
 * @param {number} playerCount
 * @param {number} seconds
 */
export function generateMatch(playerCount, seconds) {
  const players = Array.from({ length: playerCount }, (_, index) => index + 1);
  const computePosition = (/** @type {number} */ seed, /** @type {number} */ time) => [
    150 * Math.sin(seed * 1.7 + time * (0.02 + (seed % 7) / 150)),
    80 * Math.cos(seed * 2.3 + time * (0.03 + (seed % 5) / 90)),
    2 + 2 * Math.sin(seed + time),
  ];
  /** @type {object[]} */
  const records = [
    { op: "config", up: "z" },
    { op: "hazard.define", id: 1, inner: { rate: 3 }, outer: { base: 4, rate: 3 }, duration: 12 },
    ...players.map((player) => ({ op: "join", player, position: computePosition(player, 0) })),
    ...players.flatMap((player) =>
      [1, 2, 3, 4, 5, 6, 7, 8].map((seed) => ({
        op: "zone.create",
        player,
        owner: "map",
        zone: {
          id: `point${seed}`,
          position: [seed * 30 - 135, seed % 2 === 0 ? 40 : -40, 2],
          radius: 12,
          enterEvent: "in",
          exitEvent: "out",
        },
      })),
    ),
  ];
  for (let frame = 0; frame < seconds * 20; frame++) {
    if (frame % 60 === 0) records.push({ op: "hazard.spawn", id: 1, anchor: computePosition(frame, 0) });
    records.push(
      ...players.map((player) => move(player, computePosition(player, frame / 20))),
      advance(0.05),
    );
  }
  return records;
}
