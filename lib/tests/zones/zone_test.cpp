#include <set>

#include "edge_case_generator.hpp"

namespace ringfence::test {
namespace {

TEST(ContainsOnce, Z8_ResultsAndErrorsMatchAPreparedZone) {
  const ZoneDefinition box{
      .shape = Shape::box, .position = Vec3{3, 0, 0}, .size = {4, 1, 2}, .rotation_degrees = 30};
  const ZoneDefinition triangle{
      .shape = Shape::poly, .rotation_degrees = 10, .points = {{0, 0}, {-4, 0}, {0, 4}}};
  const ZoneDefinition sphere{.shape = Shape::sphere, .position = Vec3{0, -3, 0}, .radius = 2};
  const std::vector<ZoneDefinition> zones{box,
                                          triangle,
                                          {.shape = Shape::combo, .zones = {box, triangle, sphere}},
                                          {.position = Vec3{}, .radius = 3, .attach = Attach{.entity = 1}},
                                          {.shape = Shape::box}};
  const auto format_result = [](Answer result) {
    return result.refused() ? std::string(token(result.error())) : std::to_string(result ? 1 : 0);
  };
  EdgeCaseGenerator rng(1);
  std::set<std::string> distinct_results;
  for (int count = 0; count < 5000; ++count) {
    const ZoneDefinition& definition = zones[rng.draw_index(zones.size())];
    const Vec3 point{rng.draw_signed_unit() * 6, rng.draw_signed_unit() * 6,
                     rng.choose({0, 0, 1.5, infinity})};
    ZoneQuery query{.grace = rng.choose({0, -0.0, 1, 2000, -1, 2001, std::nan("")})};
    if (rng.draw_one_in(2)) query.origin = Vec3{1, 2, rng.choose({0, 0, infinity})};
    if (rng.draw_one_in(2)) query.rotation_degrees = rng.choose({0, 77, infinity});
    const Result<Zone> zone = Zone::prepare(definition);
    const std::string expected =
        format_result(zone ? zone->contains(point, query) : tl::unexpected(zone.error()));
    ASSERT_EQ(format_result(contains_once(definition, point, query)), expected);
    distinct_results.insert(expected);
  }
  EXPECT_EQ(distinct_results.size(), 8U);
}

}  // namespace
}  // namespace ringfence::test
