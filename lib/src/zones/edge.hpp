#pragma once

// Point-edge arithmetic. Every polygon query uses these formulas, with or without a grid.

#include <array>

#include "numeric.hpp"

namespace ringfence::detail {

/// A polygon edge, ordered by Y and then X, so that the winding order cannot affect any bit of a result (Z3).
struct Edge {
  Vec2 low;
  Vec2 high;

  static Edge from_vertices(const Vec2& a, const Vec2& b) {
    const bool is_ascending = a.y == b.y ? a.x < b.x : a.y < b.y;
    const std::array<const Vec2*, 2> endpoints{&a, &b};
    return {*endpoints[is_ascending ? 0 : 1], *endpoints[is_ascending ? 1 : 0]};
  }

  /// Returns true if the ray from `point` toward +X crosses the edge. The endpoint `high` is excluded.
  [[nodiscard]] bool crosses_right_ray(Vec2 point) const {
    const Vec2 direction = high - low;
    const Vec2 offset = point - low;
    return all_true(low.y <= point.y, point.y < high.y, direction.y * offset.x < direction.x * offset.y);
  }

  [[nodiscard]] double compute_squared_distance(Vec2 point) const {
    const Vec2 direction = high - low;
    const Vec2 offset = point - low;
    // Vector selects avoid branches, because the nearest endpoint is unpredictable.
    const Double2 projected{dot(offset, direction), 0};
    const double length_squared = dot(direction, direction);
    const Double2 fraction{projected[0] / length_squared, 0};
    const Double2 clamped = projected >= length_squared ? 1 : fraction;
    const double t = (projected <= 0 ? 0 : clamped)[0];
    const Vec2 separation{offset.x - direction.x * t, offset.y - direction.y * t};
    return dot(separation, separation);
  }

  /// Returns true only if `point` is farther than `limit` from the line through the edge. It is conservative,
  /// and avoids a division.
  [[nodiscard]] bool is_line_farther_than(Vec2 point, double limit) const {
    const Vec2 direction = high - low;
    const Vec2 offset = point - low;
    const double cross_product = std::abs(direction.x * offset.y - direction.y * offset.x);
    return cross_product > (std::abs(direction.x) + direction.y) * limit + 1e-300 && cross_product < 1e300;
  }
};

/// A distance query against a prism, projected onto the plane of its polygon.
struct PointQuery {
  Vec2 point;
  /// The distance above or below the prism. At most `max_distance` when edges are tested.
  double vertical_distance;
  double max_distance;

  /// Returns true if the prism's side face at `edge` is within `max_distance`.
  [[nodiscard]] bool is_near_edge(const Edge& edge) const {
    return std::sqrt(edge.compute_squared_distance(point) + vertical_distance * vertical_distance) <=
           max_distance;
  }
};

}  // namespace ringfence::detail
