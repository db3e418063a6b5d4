#pragma once

#include <memory>
#include <span>
#include <vector>

#include "spatial/aabb2.hpp"
#include "spatial/circle_array.hpp"
#include "zones/edge.hpp"

namespace ringfence::detail {

/// A uniform grid of square cells over a polygon's bounding box. Each cell stores its approximate distance
/// from the polygon, which decides most queries, and the edges that pass through it. The results are
/// bit-identical to those of `Prism`.
class Grid {
 public:
  /// Returns null if rounding or underflow could be significant at the scale of a cell.
  static std::unique_ptr<const Grid> build(std::span<const Vec2> vertices);

  /// Returns true if `point` is in the bounding box, up to rounding error.
  [[nodiscard]] bool covers(Vec2 point) const {
    return is_nonnegative_at_most(point.x - min_corner_.x, size_.x) &&
           is_nonnegative_at_most(point.y - min_corner_.y, size_.y);
  }

  /// Returns true if `point` is within `max_distance` of the polygon. Requires `covers(point)`, and a query
  /// point within the prism's height range.
  [[nodiscard]] bool is_within_distance(Vec2 point, double max_distance) const {
    const Cell cell = get_cell(point);
    const double excess_distance = cell.distance_steps * distance_step_ - max_distance;
    if (std::abs(excess_distance) > max_distance_error_) [[likely]]
      return excess_distance < 0;
    return test_cell_exact(point, max_distance, cell.list_offset);
  }

  /// The even-odd test (Z3). `point` must be in the bounding box.
  [[nodiscard]] bool has_odd_crossings(Vec2 point) const;
  /// Returns true if `query.is_near_edge` is true for any edge. The point may be outside the grid.
  [[nodiscard]] bool is_near_any_edge(const PointQuery& query) const;

 private:
  class Builder;

  struct Cell {
    /// The offset of the cell's list in `edge_lists_`.
    std::uint32_t list_offset : 19;
    /// The distance from the cell's centre to the nearest edge, in units of `distance_step_`, or
    /// `interior_distance_steps`.
    std::int32_t distance_steps : 13;
  };

  /// With this limit, neither field of `Cell` overflows, even if every edge crosses the entire grid.
  static constexpr int max_cells_per_side = 256;
  /// The number of distance steps in one cell width.
  static constexpr int steps_per_cell = 8;
  /// Marks a cell that is entirely inside. It is negative enough to exceed `max_distance_error_`.
  static constexpr int interior_distance_steps = -steps_per_cell;

  [[nodiscard]] std::size_t get_cell_index(int column, int row) const {
    return static_cast<unsigned>(row * column_count_ + column);
  }
  [[nodiscard]] int get_column(Vec2 point) const {
    return static_cast<int>((point.x - min_corner_.x) * cells_per_unit_);
  }
  [[nodiscard]] Cell get_cell(Vec2 point) const {
    return cells_[get_cell_index(get_column(point),
                                 static_cast<int>((point.y - min_corner_.y) * cells_per_unit_))];
  }
  [[nodiscard]] double get_column_centre_x(int column) const {
    return min_corner_.x + (column + 0.5) * cell_size_;
  }

  /// Summed over all edges, this has the same parity as the number of ray crossings, because each vertex term
  /// is counted twice. Unlike a ray crossing, it is constant over a cell that `edge` does not touch.
  /// `centre_x` is the X of the cell's centre.
  static bool get_crossing_parity(const Edge& edge, Vec2 point, double centre_x) {
    const auto is_below_right = [&](Vec2 endpoint) {
      return all_true(endpoint.x > centre_x, endpoint.y <= point.y);
    };
    return edge.crosses_right_ray(point) != (is_below_right(edge.low) != is_below_right(edge.high));
  }

  /// The slow path of `is_within_distance`, for when the cell's stored distance is inconclusive.
  [[nodiscard]] bool test_cell_exact(Vec2 point, double max_distance, std::size_t list_offset) const;
  /// Returns true if the crossing parity of `point` is odd, or if `is_near` is true for an edge in the cell's
  /// list.
  [[nodiscard]] bool test_cell_edges(std::size_t list_offset, Vec2 point, const auto& is_near) const;

  Vec2 min_corner_;
  Vec2 size_;
  double cells_per_unit_ = 0;
  double distance_step_ = 0;
  /// The greatest difference between a point's distance from the polygon and the distance stored in its cell.
  double max_distance_error_ = 0;
  int column_count_ = 0;
  /// In row-major order.
  std::vector<Cell> cells_;

  double cell_size_ = 0;
  /// A cell lists every edge within this distance of it.
  double cell_margin_ = 0;
  double error_bound_ = 0;
  /// Each list is a header followed by edge indices. The header is twice the edge count, plus the combined
  /// `get_crossing_parity` of all unlisted edges.
  std::vector<std::uint16_t> edge_lists_;
  std::vector<Edge> edges_;
  CircleArray edge_circles_;
};

}  // namespace ringfence::detail
