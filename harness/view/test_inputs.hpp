#pragma once

// The inputs of the library's containment test of one player against one hazard or zone.

#include <variant>

#include "ringfence/hazards/band.hpp"
#include "ringfence/hazards/hazard.hpp"
#include "view/zone_outline.hpp"

namespace ringfence::view {

struct Path {
  /// The position at the previous sweep or poll, if the player's path from there is continuous.
  std::optional<Vec3> from{};
  /// Empty if the player is dead or has no position.
  std::optional<Vec3> to{};
};

struct HazardTestInput {
  Band band{};
  /// The band at the previous sweep, or at a swept hazard's spawn.
  std::optional<Band> previous{};
  Path path{};
  /// The band moved from `previous` as the player moved (H23), so only an event shows if they intersected.
  bool is_swept = false;
};

struct ZoneTestInput {
  std::shared_ptr<const ZoneOutline> outline{};
  /// Empty if the zone's anchor cannot be resolved.
  std::optional<ZoneQuery> placement{};
  /// The hysteresis, or a query's grace.
  double margin = 0;
  Path path{};
  /// "hysteresis" or "grace", or empty if `margin` did not apply.
  std::string_view margin_name{};
  /// The zone's placement at the start of `path`.
  std::optional<ZoneQuery> previous{};
  /// The library found that `path` crossed the zone (S13).
  bool was_crossed = false;
};

using TestInput = std::variant<HazardTestInput, ZoneTestInput>;

}  // namespace ringfence::view
