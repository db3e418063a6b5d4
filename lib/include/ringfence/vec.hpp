#pragma once

namespace ringfence {

/// A point or offset in the horizontal plane, in world units.
struct Vec2 {
  double x = 0;
  double y = 0;
};

/// A point or offset in world units, which the zone rules take to be metres. Z is up for zones. For hazards,
/// `HazardOptions::up` selects the vertical axis.
struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;
};

}  // namespace ringfence
