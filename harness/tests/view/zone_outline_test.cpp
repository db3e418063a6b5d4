#include "view/zone_outline.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

namespace ringfence::test {
namespace {

using transcript::Json;

TEST(ZoneOutline, OffsetOutlineEnclosesAConcaveZoneOnce) {
  const auto zone = view::ZoneOutline::create(
      {.shape = Shape::poly,
       .points = {{0, 0}, {30, 0}, {30, 20}, {20, 20}, {20, 8}, {10, 8}, {10, 20}, {0, 20}}});
  const Json outline = zone->compute_offset_outline(2);
  double length = 0;
  for (const Json& polyline : *outline.get<Json::Array>()) {
    std::optional<Vec3> last;
    const Json::Array& numbers = *polyline.get<Json::Array>();
    for (std::size_t index = 0; index < numbers.size(); index += 2) {
      const Vec3 point{*numbers[index].number(), *numbers[index + 1].number(), 0};
      EXPECT_NEAR(zone->compute_distance(point, {}), 2, 0.005);
      if (last) length += std::hypot(point.x - last->x, point.y - last->y);
      last = point;
    }
  }
  // The edges, less 4 at each of two inner corners, and a quarter circle at each of six outer ones.
  EXPECT_NEAR(length, 124 - 8 + 6 * std::numbers::pi, 0.05);
}

}  // namespace
}  // namespace ringfence::test
