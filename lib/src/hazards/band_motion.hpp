#pragma once

#include <memory>
#include <vector>

#include "ringfence/hazards/band.hpp"
#include "ringfence/kernel/roster.hpp"

namespace ringfence::detail {

/// The Z-up position of a living character at the time of a spawn.
struct StartPosition {
  PlayerId player;
  std::uint64_t path_generation;
  Vec3 position;
};

/// Sorted by player id. Consecutive spawns share one list if no player has moved between them.
using StartPositions = std::vector<StartPosition>;

/// The state of a swept hazard at its previous sweep or its spawn, from which the next sweep interpolates
/// (H23).
struct PreviousSweepState {
  Time time;
  Band band;
  /// The path generation of the followed player, or 0 if the hazard follows no player.
  std::uint64_t anchor_path_generation;
  /// Null after the hazard's first sweep. From then on, the players' segments start at `time`.
  std::shared_ptr<StartPositions> start_positions;
};

/// The linear motion of a swept hazard's band since its previous sweep.
struct BandMotion {
  Band from;
  Band to;
  /// True if the anchor's path was broken, in which case only `to` is tested.
  bool anchor_jumped;
  /// If the hazard expired before this sweep, the fraction of the anchor's and the players' motion that
  /// preceded the expiry.
  std::optional<double> expiry_fraction;
  /// Null except in the hazard's first sweep.
  const StartPositions* start_positions;

  /// Returns true if a point is in the band at any instant while its Z-up offset from the anchor moves
  /// linearly from `a` to `b`.
  [[nodiscard]] bool intersects_segment(Vec3 a, Vec3 b) const;
};

}  // namespace ringfence::detail
