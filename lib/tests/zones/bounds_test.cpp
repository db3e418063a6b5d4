#include "kernel_fixture.hpp"

namespace ringfence::test {
namespace {

TEST(ZoneBounds, Z9_UnboundedSideHasNoHeightLimit) {
  const ZoneDefinition prism{.shape = Shape::poly, .points = {{0, 0}, {4, 0}, {0, 4}}, .min_z = 3};
  const ZoneDefinition sphere{.shape = Shape::sphere, .position = Vec3{}, .radius = 1};
  const Zone zone = Zone::prepare({.shape = Shape::combo, .zones = {sphere, prism}}).value();
  EXPECT_EQ(zone.shape(), Shape::combo);
  EXPECT_EQ(zone.bounds().min_z, -1);
  EXPECT_EQ(zone.bounds().max_z, std::nullopt);
  EXPECT_EQ(name_of(shape_named("blob")), "unknown");
}

}  // namespace
}  // namespace ringfence::test
