#include "zones/rotation.hpp"

#include <sleef.h>

#include <array>
#include <cmath>
#include <numbers>

namespace ringfence::detail {
namespace {

// Reduces `degrees` to (-360, 360). Unlike sin and cos, fmod is exact, so it is the same in every C library.
double reduce_degrees(double degrees) { return std::abs(degrees) < 360 ? degrees : std::fmod(degrees, 360); }

}  // namespace

RotationZ::RotationZ(double degrees) {
  degrees = reduce_degrees(degrees);
  const int quadrant = static_cast<int>(degrees / 90);
  if (quadrant * 90 == degrees) {
    constexpr std::array<Vec2, 4> axes{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
    const Vec2 axis = axes.at(static_cast<std::size_t>((quadrant + 4) % 4));
    cos_ = axis.x;
    sin_ = axis.y;
  } else {
    const double radians = degrees * (std::numbers::pi / 180);
    cos_ = Sleef_cinz_cosd1_u10purec(radians);
    sin_ = Sleef_cinz_sind1_u10purec(radians);
  }
}

RotationZ RotationZ::from_difference(double declared_degrees, double degrees) {
  return RotationZ(reduce_degrees(degrees) - reduce_degrees(declared_degrees));
}

}  // namespace ringfence::detail
