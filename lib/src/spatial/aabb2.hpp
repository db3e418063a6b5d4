#pragma once

#include <span>

#include "numeric.hpp"

namespace ringfence::detail {

/// An axis-aligned bounding box in the horizontal plane. It is used only to exclude candidates: an exact test
/// decides the rest.
struct Aabb2 {
  Vec2 min;
  Vec2 max;

  static Aabb2 enclose(Vec2 point) { return {point, point}; }

  /// `points` must not be empty.
  static Aabb2 enclose(std::span<const Vec2> points) {
    Double2 lower{points.front().x, points.front().y};
    Double2 upper = lower;
    // Iterating from both ends halves the length of the dependency chain.
    for (std::size_t index = 0; 2 * index < points.size(); ++index) {
      const auto a = std::bit_cast<Double2>(points[index]);
      const auto b = std::bit_cast<Double2>(points[points.size() - 1 - index]);
      const Double2 pair_min = a < b ? a : b;
      const Double2 pair_max = b < a ? a : b;
      lower = pair_min < lower ? pair_min : lower;
      upper = upper < pair_max ? pair_max : upper;
    }
    return {{lower[0], lower[1]}, {upper[0], upper[1]}};
  }

  void add_point(Vec2 point) {
    min = {std::min(min.x, point.x), std::min(min.y, point.y)};
    max = {std::max(max.x, point.x), std::max(max.y, point.y)};
  }

  /// Returns a copy with each side moved outward by `margin`.
  [[nodiscard]] Aabb2 expand(double margin) const {
    return {{min.x - margin, min.y - margin}, {max.x + margin, max.y + margin}};
  }

  /// Returns a generous upper bound on the rounding and underflow error of a result that is computed from
  /// coordinates in this box.
  [[nodiscard]] double get_error_bound() const {
    const double max_abs_x = std::max(-min.x, max.x);
    const double max_abs_y = std::max(-min.y, max.y);
    const double max_magnitude = std::max(max_abs_x, max_abs_y);
    return std::max(max_magnitude, 1.0) * 1e-12;
  }

  /// Returns a copy that is expanded by its error bound.
  [[nodiscard]] Aabb2 add_error_margin() const { return expand(get_error_bound()); }

  [[nodiscard]] bool contains(Vec2 point) const {
    return point.x >= min.x && point.x <= max.x && point.y >= min.y && point.y <= max.y;
  }

  [[nodiscard]] bool overlaps(const Aabb2& other) const {
    return other.max.x >= min.x && other.min.x <= max.x && other.max.y >= min.y && other.min.y <= max.y;
  }
};

}  // namespace ringfence::detail
