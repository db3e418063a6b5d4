#pragma once

// Generators of the benchmarks' points and polygons.

#include <cmath>
#include <numbers>
#include <random>
#include <ringfence/ringfence.hpp>
#include <vector>

namespace ringfence::bench {

/// The `inner_ratio` of a concave, star-shaped ring.
inline constexpr double spiky_inner_ratio = 0.7;

inline double sample_uniform(std::mt19937& rng, double low, double high) {
  return std::uniform_real_distribution(low, high)(rng);
}

/// Returns `count` uniform points at z = 0, in a square of side `width` centred on the origin.
inline std::vector<Vec3> generate_points(std::mt19937& rng, std::size_t count, double width) {
  std::vector<Vec3> points(count);
  for (Vec3& point : points)
    point = {sample_uniform(rng, -width / 2, width / 2), sample_uniform(rng, -width / 2, width / 2), 0};
  return points;
}

/// Returns a polygon whose vertices alternate between `radius` and `radius * inner_ratio` from `centre`.
inline std::vector<Vec2> make_ring(std::size_t vertex_count, double radius, double inner_ratio,
                                   Vec3 centre = {}) {
  std::vector<Vec2> ring;
  for (std::size_t index = 0; index < vertex_count; ++index) {
    const double angle =
        2 * std::numbers::pi * static_cast<double>(index) / static_cast<double>(vertex_count);
    const double distance = index % 2 == 0 ? radius : radius * inner_ratio;
    ring.push_back({centre.x + distance * std::cos(angle), centre.y + distance * std::sin(angle)});
  }
  return ring;
}

}  // namespace ringfence::bench
