#pragma once

#include "zones/prepared_zone.hpp"

namespace ringfence::detail {

/// Returns true if the segment from `a` to `b`, in the zone's local frame, touches `zone` (S13). Returns
/// false if an endpoint is not finite.
[[nodiscard]] bool intersects_segment(const PreparedZone& zone, Vec3 a, Vec3 b);

}  // namespace ringfence::detail
