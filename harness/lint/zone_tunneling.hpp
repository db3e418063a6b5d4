#pragma once

#include "lint/definition.hpp"

namespace ringfence::lint {

/// Reports `drive_through` if a player at `speed` (units per second) can cross `zone` horizontally between
/// two polls. Only paths across an entire shape or a polygon's arm count, since any corner can be clipped.
/// `zone` must be valid.
void check_zone_tunneling(const Definition& zone, double speed, Findings& findings);

}  // namespace ringfence::lint
