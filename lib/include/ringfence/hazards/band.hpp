#pragma once

#include <cstdint>

#include "ringfence/vec.hpp"

namespace ringfence {

/// The vertical axis of hazards. With `z`, hazards use the same axes as zones.
enum class Up : std::uint8_t { y, z };

/// The volume of a hazard: a horizontal annulus, extruded vertically. Its boundary is inside (H1). Lengths
/// are in world units. It is empty if `inner > outer`, if `height < 0`, or if any of them is NaN (H3).
struct Band {
  /// The centre.
  Vec3 anchor{};
  /// The inner radius. With 0, the band is a solid cylinder.
  double inner = 0;
  /// The outer radius. It may be infinite.
  double outer = 0;
  /// The extent above the anchor, and also below it.
  double height = 6;
  /// The vertical axis.
  Up up = Up::y;
};

/// Returns true if `point` is in `band`. Returns false if `point` or the anchor is not finite (K5).
[[nodiscard]] bool in_band(Vec3 point, const Band& band);

/// Returns true if the segment between `from` and `to` touches `band`. The test is exact in the horizontal
/// plane. Vertically, it excludes only a segment that is entirely above or entirely below the band (H2).
/// Returns false if an endpoint or the anchor is not finite (K5).
[[nodiscard]] bool segment_crosses_band(Vec3 from, Vec3 to, const Band& band);

}  // namespace ringfence
