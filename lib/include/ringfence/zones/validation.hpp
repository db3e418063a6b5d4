#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ringfence/kernel/kernel.hpp"
#include "ringfence/zones/zone.hpp"

namespace ringfence {

/// Options of `contains_player` and `players_in`. Both functions validate every field.
struct PlayerQuery {
  /// `grace`, `origin` and `rotation_degrees` are as in `ZoneQuery`.
  double grace = 0;
  std::optional<Vec3> origin{};
  std::optional<double> rotation_degrees{};
  /// If set, players in any other routing bucket are outside.
  std::optional<std::int64_t> bucket{};
  /// The greatest accepted age of a `Reading`. Finite and not negative. If empty, any age is accepted.
  std::optional<double> max_age_ms{};
  /// If set, `players_in` returns at most this many of the nearest players. At least 1.
  std::optional<std::int64_t> limit{};
};

/// One result of `players_in`, copied from the `Player` and its `Reading`.
struct PlayerInZone {
  PlayerId player;
  std::int64_t bucket;
  /// The three-dimensional distance to the zone's anchor, in world units.
  double distance;
  /// True if `age_ms` is at most 2000.
  bool fresh;
  /// The game time since the reading was taken.
  double age_ms;
  std::string name;
  Vec3 position;
  /// The `Reading::yaw_degrees`.
  double heading_degrees;
  double speed;
};

/// Returns whether the last `Reading` of `player` in the roster of `kernel` is inside `zone` (V1).
/// Errors: those of `query` in `Zone::contains`, `invalid_max_age`, `invalid_limit`, `player_not_found`,
/// `position_unknown` (no reading), `position_stale` (older than `query.max_age_ms`).
Answer contains_player(const Kernel& kernel, PlayerId player, const Zone& zone,
                       const PlayerQuery& query = {});

/// Returns every player for whom `contains_player` is true, ordered by distance to the anchor of `zone` and
/// then by id (V2).
/// Errors: those of `query` in `Zone::contains`, `invalid_max_age`, `invalid_limit`.
[[nodiscard]] Result<std::vector<PlayerInZone>> players_in(const Kernel& kernel, const Zone& zone,
                                                           const PlayerQuery& query = {});

}  // namespace ringfence
