// A polygon query must match the reference formula bit for bit, through `contains_once`, the edge scan and
// the grid.

#include <algorithm>
#include <thread>

#include "edge_case_generator.hpp"
#include "zones/prepared_zone.hpp"

namespace ringfence::test {
namespace {

/// The formula of docs/reference/arithmetic.md, with no early exit.
bool compute_reference_result(const ZoneDefinition& zone, Vec3 point, double grace) {
  const double vertical =
      std::max({zone.min_z.value_or(-infinity) - point.z, point.z - zone.max_z.value_or(infinity), 0.0});
  bool is_odd = false;
  double min_squared_distance = infinity;
  Vec2 previous = zone.points.back();
  for (const Vec2 vertex : zone.points) {
    const auto [lo, hi] = std::minmax({previous, vertex},
                                      [](Vec2 a, Vec2 b) { return std::tie(a.y, a.x) < std::tie(b.y, b.x); });
    const Vec2 e{hi.x - lo.x, hi.y - lo.y};
    const Vec2 q{point.x - lo.x, point.y - lo.y};
    if (lo.y <= point.y && point.y < hi.y && e.x * q.y > e.y * q.x) is_odd = !is_odd;
    const double dot = q.x * e.x + q.y * e.y;
    const double length_squared = e.x * e.x + e.y * e.y;
    double t = dot >= length_squared ? 1 : dot / length_squared;
    if (dot <= 0) t = 0;
    min_squared_distance =
        std::min(min_squared_distance, (q.x - e.x * t) * (q.x - e.x * t) + (q.y - e.y * t) * (q.y - e.y * t));
    previous = vertex;
  }
  const auto [leftmost, rightmost] = std::ranges::minmax(zone.points, {}, &Vec2::x);
  if (is_odd && leftmost.x <= point.x && point.x <= rightmost.x) min_squared_distance = 0;
  return std::sqrt(min_squared_distance + vertical * vertical) <= grace + 1e-9;
}

bool has_grid(const Zone& zone) {
  return std::get<detail::IndexedPrism>(zone.get_prepared().solids.at(0)).has_grid();
}

/// Prepares `definition`, and queries it often enough to trigger the construction of its grid.
Zone prepare_with_grid(const ZoneDefinition& definition) {
  Zone zone = or_throw(Zone::prepare(definition));
  const Vec3 vertex{definition.points[0].x, definition.points[0].y, 0};
  for (int count = 0; count < detail::IndexedPrism::scans_before_grid; ++count)
    EXPECT_TRUE(zone.contains(vertex));
  return zone;
}

class PolygonIndexTest : public SimdTargetTest {
 protected:
  /// Returns a star, a random polygon, or a random polygon on a lattice, which has horizontal edges and
  /// repeated vertices.
  std::vector<Vec2> generate_polygon(std::size_t count, Vec2 scale, Vec2 offset) {
    const std::size_t kind = rng.draw_index(3);
    std::vector<Vec2> vertices;
    while (vertices.size() < count) {
      const double angle = 6.283 * static_cast<double>(vertices.size()) / static_cast<double>(count);
      const double distance = rng.choose({1, 1, 0.9, 0.4});
      Vec2 unit = kind == 0 ? Vec2{distance * std::cos(angle), distance * std::sin(angle)}
                            : Vec2{rng.draw_signed_unit(), rng.draw_signed_unit()};
      if (kind == 2) unit = {std::round(unit.x * 4) / 4, std::round(unit.y * 4) / 4};
      vertices.push_back({offset.x + unit.x * scale.x, offset.y + unit.y * scale.y});
    }
    return vertices;
  }

  /// Returns a point that is usually near a boundary at which the result changes.
  Vec3 generate_point(const std::vector<Vec2>& vertices, double grace) {
    const std::size_t edge = rng.draw_index(vertices.size());
    const Vec2 a = vertices[edge];
    const Vec2 b =
        vertices[rng.draw_one_in(3) ? rng.draw_index(vertices.size()) : (edge + 1) % vertices.size()];
    const double t = rng.choose({0, 0.5, std::abs(rng.draw_signed_unit()), rng.draw_signed_unit()});
    const double z = rng.draw_one_in(4) ? rng.perturb(1 + grace * rng.choose({0, 0.6, 1})) : 0;
    const Vec3 edge_point{a.x + (b.x - a.x) * t, rng.draw_one_in(8) ? a.y : a.y + (b.y - a.y) * t, z};
    const double size = std::hypot(b.x - a.x, b.y - a.y);
    const double distance =
        rng.choose({0, grace, grace + 1e-9, grace * 0.8, grace * 1.01, size * rng.draw_signed_unit() / 50});
    if (rng.draw_one_in(2) || size == 0) return rng.make_point_at_distance(edge_point, distance);
    return {edge_point.x + (b.y - a.y) / size * distance, edge_point.y - (b.x - a.x) / size * distance, z};
  }

  /// Compares `count` queries with the reference formula. Returns true if the zone built a grid.
  bool expect_reference_results(const ZoneDefinition& definition, double size, int count) {
    const Zone zone = prepare_with_grid(definition);
    for (; count > 0 && !HasFailure(); --count) {
      const double grace =
          std::min(2000.0, rng.choose({0, 0, 1e-9, size / 2e4, size / 300, size / 30, size}));
      const Vec3 point = generate_point(definition.points, grace);
      const bool expected = compute_reference_result(definition, point, grace);
      EXPECT_EQ(static_cast<bool>(zone.contains(point, {.grace = grace})), expected)
          << std::hexfloat << point.x << ' ' << point.y << ' ' << point.z << " grace " << grace;
      EXPECT_EQ(static_cast<bool>(contains_once(definition, point, {.grace = grace})), expected);
    }
    return has_grid(zone);
  }
};

TEST_P(PolygonIndexTest, Z3_MatchesReferenceAtEveryScale) {
  int grid_count = 0;
  int no_grid_count = 0;
  while (grid_count < 30 || no_grid_count < 10) {
    const double size = rng.choose({2e-3, 1, 50, 50, 1e4, 1e9, 1e17, 1e60, 1e153});
    const double aspect_ratio = rng.choose({1, 1, 1, 1e-2, 1e-7});
    const Vec2 scale = rng.draw_one_in(2) ? Vec2{size, size * aspect_ratio} : Vec2{size * aspect_ratio, size};
    const double offset = size * rng.choose({0, 0, 1, 1e3, 1e7, 1e14});
    const auto count = static_cast<std::size_t>(rng.choose({3, 3, 4, 4, 5, 8, 8, 17, 40}));
    const ZoneDefinition definition{
        .shape = Shape::poly,
        .points = generate_polygon(count, scale, {offset, offset * rng.draw_signed_unit()}),
        .max_z = 1};
    if (Zone::prepare(definition))
      ++(expect_reference_results(definition, size, 2000) ? grid_count : no_grid_count);
    ASSERT_LT(grid_count + no_grid_count, 300);
  }
}

TEST_P(PolygonIndexTest, Z3_MatchesReferenceWhenEdgesUnderflowOrOverflow) {
  for (const double tiny : {5e-324, 1e-310, 1e-200}) {
    const ZoneDefinition sliver{.shape = Shape::poly,
                                .points = {{0, 0}, {0.3, tiny}, {0.3, 1}, {-0.4, 1}, {-0.4, -1}}};
    EXPECT_FALSE(expect_reference_results(sliver, 1, 1000));
  }
  for (const double huge : {1e20, 1e160, 1e300, 1.7e308}) {
    EXPECT_FALSE(expect_reference_results({.shape = Shape::poly, .points = {{0, 0}, {huge, 0.25}, {3, 0.5}}},
                                          1, 1000) &&
                 huge > 1e100);
    expect_reference_results({.shape = Shape::poly, .points = {{0, 0}, {0.25, -huge}, {0.5, 3}}}, 1, 1000);
  }
}

TEST_P(PolygonIndexTest, Z10_MatchesReferenceAtTheVertexLimit) {
  EXPECT_TRUE(expect_reference_results({.shape = Shape::poly, .points = generate_polygon(512, {50, 50}, {})},
                                       50, 1000));
}

INSTANTIATE_TEST_SUITE_P(, PolygonIndexTest, SimdTargetTest::get_targets(), SimdTargetTest::get_target_name);

TEST(PolygonGrid, Z8_ConcurrentQueriesAreCorrectDuringConstruction) {
  const Zone zone = or_throw(Zone::prepare({.shape = Shape::poly, .points = {{0, 0}, {9, 0}, {0, 9}}}));
  EXPECT_FALSE(has_grid(zone));
  std::atomic<int> mismatch_count = 0;
  const auto run_queries = [&](std::uint64_t seed) {
    EdgeCaseGenerator rng(seed);
    for (int count = 0; count < 50'000; ++count) {
      const Vec3 point{std::abs(rng.draw_signed_unit()) * 9, std::abs(rng.draw_signed_unit()) * 9, 0};
      if (static_cast<bool>(zone.contains(point)) != (point.x + point.y <= 9)) ++mismatch_count;
    }
  };
  {
    const std::array threads{std::jthread(run_queries, 1), std::jthread(run_queries, 2),
                             std::jthread(run_queries, 3)};
  }
  EXPECT_EQ(mismatch_count, 0);
  EXPECT_TRUE(has_grid(zone));
}

TEST(PolygonGrid, Z10_RejectsTheSameInputsAsTheEdgeScan) {
  const Zone zone = prepare_with_grid({.shape = Shape::poly, .points = {{0, 0}, {4, 0}, {0, 4}}});
  ASSERT_TRUE(has_grid(zone));
  const auto get_error_token = [&](Vec3 point, double grace) {
    const Answer result = zone.contains(point, {.grace = grace});
    return result.refused() ? token(result.error()) : "none";
  };
  for (const double non_finite : {infinity, -infinity, std::nan("")}) {
    for (const Vec3 point : {Vec3{non_finite, 1, 0}, Vec3{1, non_finite, 0}, Vec3{1, 1, non_finite}})
      EXPECT_EQ(get_error_token(point, 0), "invalid_point");
  }
  for (const double grace : {-1.0, 2001.0, std::nan("")})
    EXPECT_EQ(get_error_token({1, 1, 0}, grace), "invalid_grace");
  EXPECT_TRUE(zone.contains({1, 1, 1e308}, {.grace = -0.0}));
}

}  // namespace
}  // namespace ringfence::test
