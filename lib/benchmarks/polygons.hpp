#pragma once

// Point-in-polygon comparisons, shared by the generated polygons and the real ones.

#include "comparison.hpp"
#include "test_data.hpp"

namespace ringfence::bench {

/// Number of queries in a batch: too many for a branch predictor to learn.
inline constexpr std::size_t queries_per_batch = 1 << 16;

enum class PointDistribution : std::uint8_t {
  /// Uniform in the polygon's bounding box.
  bounding_box,
  /// Within 0.1 of an edge.
  near_edge,
  /// Within 0.1 of the distance `grace` outside an edge, where the result changes.
  near_grace_boundary,
};

struct PolygonQueries {
  /// Each polygon gets an equal, consecutive share of the batch.
  std::vector<std::vector<Vec2>> polygons;
  PointDistribution distribution;
  double grace;
};

/// Compares `Zone::contains` with a simple loop and with GEOS. The benchmarks' names start with
/// `name_prefix`; `Comparison` describes the other parameters.
void register_polygon_comparison(const std::string& name_prefix, const std::string& row_title,
                                 double target_ratio, const PolygonQueries& parameters);

}  // namespace ringfence::bench
