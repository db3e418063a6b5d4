#include "edge_case_generator.hpp"

namespace ringfence::test {
namespace {

TEST(Band, H1_SquaredComparisonMatchesSquareRootComparison) {
  EdgeCaseGenerator rng(1);
  int inside_count = 0;
  for (int count = 0; count < 20'000; ++count) {
    const double size = rng.choose({0, 1e-170, 1e-155, 1, 1, 1, 1e9, 1.3e154, 1e200});
    const Vec3 point{rng.draw_signed_unit() * size, rng.draw_signed_unit() * size, 0};
    const double distance = std::sqrt(point.x * point.x + point.y * point.y);
    const auto generate_radius = [&] {
      return rng.perturb(rng.choose({distance, distance, distance, -distance, 0, size, infinity}));
    };
    const Band band{.inner = generate_radius(), .outer = generate_radius(), .up = Up::z};
    const bool expected = band.inner <= distance && distance <= band.outer;
    ASSERT_EQ(in_band(point, band), expected)
        << std::hexfloat << distance << ' ' << band.inner << ' ' << band.outer;
    inside_count += expected ? 1 : 0;
  }
  EXPECT_GT(inside_count, 5000);
}

}  // namespace
}  // namespace ringfence::test
