#include "polygons.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "suites.hpp"
#include "zone_baselines.hpp"

namespace ringfence::bench {
namespace {

constexpr std::array<std::size_t, 4> vertex_counts{8, 32, 128, 512};

struct PointQuery {
  std::size_t polygon_index;
  Vec3 point;
  const GEOSGeometry* geos_point;
};

struct PolygonFixture {
  std::vector<std::vector<Vec2>> polygons;
  std::vector<Zone> zones;
  GeosPolygons geos;
  std::vector<PointQuery> queries;
};

Vec3 sample_point(const std::vector<Vec2>& ring, PointDistribution distribution, double grace,
                  std::mt19937& rng) {
  if (distribution == PointDistribution::bounding_box) {
    const auto [left, right] = std::ranges::minmax(ring, {}, &Vec2::x);
    const auto [bottom, top] = std::ranges::minmax(ring, {}, &Vec2::y);
    return {sample_uniform(rng, left.x, right.x), sample_uniform(rng, bottom.y, top.y), 0};
  }
  const std::size_t edge_index = rng() % ring.size();
  const Vec2 start = ring[edge_index];
  const Vec2 end = ring[(edge_index + 1) % ring.size()];
  const Vec2 edge{end.x - start.x, end.y - start.y};
  const double length = std::hypot(edge.x, edge.y);
  if (length == 0) return sample_point(ring, distribution, grace, rng);
  const double fraction = sample_uniform(rng, 0, 1);
  const double mean_offset = distribution == PointDistribution::near_grace_boundary ? grace : 0;
  const double normal_scale = (sample_uniform(rng, -0.1, 0.1) + mean_offset) / length;
  return {start.x + edge.x * fraction + edge.y * normal_scale,
          start.y + edge.y * fraction - edge.x * normal_scale, 0};
}

Workload create_polygon_workload(const PolygonQueries& parameters) {
  const double grace = parameters.grace;
  std::mt19937 rng(1);
  const auto fixture = std::make_shared<PolygonFixture>();
  fixture->polygons = parameters.polygons;
  for (const std::vector<Vec2>& ring : fixture->polygons) {
    for (std::size_t index = 0; index < queries_per_batch / fixture->polygons.size(); ++index) {
      const Vec3 point = sample_point(ring, parameters.distribution, grace, rng);
      fixture->queries.push_back({fixture->zones.size(), point, fixture->geos.create_point(point)});
    }
    fixture->zones.push_back(or_throw(Zone::prepare({.shape = Shape::poly, .points = ring})));
    fixture->geos.add_polygon(ring);
  }

  const auto query_library = [options = ZoneQuery{.grace = grace}](const PolygonFixture& data,
                                                                   const PointQuery& query) {
    return data.zones[query.polygon_index].contains(query.point, options);
  };
  const auto query_crossing_loop = [](const PolygonFixture& data, const PointQuery& query) {
    return is_inside_polygon(data.polygons[query.polygon_index], {query.point.x, query.point.y});
  };
  const auto query_distance_loop = [grace](const PolygonFixture& data, const PointQuery& query) {
    return is_near_polygon(data.polygons[query.polygon_index], {query.point.x, query.point.y}, grace * grace);
  };
  const auto query_geos = [grace](const PolygonFixture& data, const PointQuery& query) {
    return data.geos.is_within_distance(query.polygon_index, query.geos_point, grace);
  };
  return {fixture->queries.size(),
          {make_query_batch(fixture, query_library),
           grace == 0 ? make_query_batch(fixture, query_crossing_loop)
                      : make_query_batch(fixture, query_distance_loop),
           make_query_batch(fixture, query_geos)}};
}

/// The validation that rule Z10 requires of a polygon.
bool is_valid_ring(const std::vector<Vec2>& ring) {
  if (ring.size() < 3 || ring.size() > 512) return false;
  double twice_area = 0;
  Vec2 previous = ring.back();
  for (const Vec2 vertex : ring) {
    if (!std::isfinite(vertex.x) || !std::isfinite(vertex.y)) return false;
    twice_area += previous.x * vertex.y - vertex.x * previous.y;
    previous = vertex;
  }
  return std::abs(twice_area) >= 2e-6;
}

Workload create_contains_once_workload(std::size_t vertex_count) {
  struct Fixture {
    ZoneDefinition definition;
    std::vector<Vec3> queries;
    /// Volatile, so that the compiler cannot hoist the validation out of the query loop.
    const ZoneDefinition* volatile zone = &definition;
  };
  std::mt19937 rng(1);
  const auto fixture = std::make_shared<Fixture>();
  fixture->definition = {.shape = Shape::poly, .points = make_ring(vertex_count, 50, spiky_inner_ratio)};
  fixture->queries = generate_points(rng, queries_per_batch / 4, 100);
  const auto query_library = [](const Fixture& data, Vec3 point) { return contains_once(*data.zone, point); };
  const auto query_loop = [](const Fixture& data, Vec3 point) {
    return is_valid_ring(data.zone->points) && is_inside_polygon(data.zone->points, {point.x, point.y});
  };
  return {fixture->queries.size(),
          {make_query_batch(fixture, query_library), make_query_batch(fixture, query_loop)}};
}

}  // namespace

void register_polygon_comparison(const std::string& name_prefix, const std::string& row_title,
                                 double target_ratio, const PolygonQueries& parameters) {
  constexpr std::array distribution_names{"bounding_box", "near_edge", "near_grace_boundary"};
  const char* const distribution = distribution_names.at(static_cast<std::size_t>(parameters.distribution));
  register_comparison({.name = fmt::format("{}/{}/grace:{}", name_prefix, distribution, parameters.grace),
                       .row_title = row_title,
                       .peer_names = {"loop", "GEOS"},
                       .target_ratio = target_ratio,
                       .create_workload = [=] { return create_polygon_workload(parameters); }});
}

void register_polygon_benchmarks() {
  using enum PointDistribution;
  struct Row {
    std::string_view description;
    PointDistribution distribution;
    double grace;
    double target_ratio;
  };
  for (const Row& row :
       {Row{"points in the bounding box", bounding_box, 0, 5}, Row{"points near an edge", near_edge, 0, 2},
        Row{"grace 2, in the bounding box", bounding_box, 2, 5},
        Row{"grace 2, near an edge", near_edge, 2, 5},
        Row{"grace 2, near the grace boundary", near_grace_boundary, 2, 0}}) {
    for (const bool is_spiky : {false, true}) {
      const std::string title = fmt::format("{} ring of {}: {}", is_spiky ? "Spiky" : "Smooth",
                                            fmt::join(vertex_counts, ", "), row.description);
      for (const std::size_t vertex_count : vertex_counts) {
        register_polygon_comparison(
            fmt::format("polygons/{}/{}", is_spiky ? "spiky" : "smooth", vertex_count), title,
            row.target_ratio,
            {{make_ring(vertex_count, 50, is_spiky ? spiky_inner_ratio : 1)}, row.distribution, row.grace});
      }
    }
  }
}

void register_contains_once_benchmarks() {
  for (const std::size_t vertex_count : vertex_counts) {
    register_comparison(
        {.name = fmt::format("one-off/{}", vertex_count),
         .row_title = fmt::format("`contains_once` on a spiky ring of {}", fmt::join(vertex_counts, ", ")),
         .peer_names = {"validation and loop"},
         .target_ratio = 1,
         .create_workload = [=] { return create_contains_once_workload(vertex_count); }});
  }
}

}  // namespace ringfence::bench
