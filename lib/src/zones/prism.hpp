#pragma once

#include <atomic>
#include <memory>
#include <span>

#include "zones/grid.hpp"

namespace ringfence::detail {

/// A polygon extruded from `min_z` to `max_z`, either of which may be infinite. It does not own its vertices.
class Prism {
 public:
  Prism(std::span<const Vec2> vertices, double min_z, double max_z)
      : vertices_(vertices),
        extent_(Aabb2::enclose(vertices)),
        error_bound_(extent_.get_error_bound()),
        min_z_(min_z),
        max_z_(max_z) {}

  /// Returns true if `point` is within `max_distance` of the prism. Linear in the vertex count.
  [[nodiscard]] bool is_within_distance(Vec3 point, double max_distance) const {
    const PointQuery query = make_query(point, max_distance);
    return is_near_bounds(query) && scan_edges(query);
  }

  [[nodiscard]] std::size_t get_vertex_count() const { return vertices_.size(); }
  [[nodiscard]] std::span<const Vec2> get_vertices() const { return vertices_; }
  [[nodiscard]] double get_min_z() const { return min_z_; }
  [[nodiscard]] double get_max_z() const { return max_z_; }

 private:
  friend class IndexedPrism;

  [[nodiscard]] PointQuery make_query(Vec3 point, double max_distance) const {
    return {to_xy(point), positive_difference(std::max(min_z_ - point.z, point.z - max_z_), 0), max_distance};
  }

  /// Returns a horizontal distance beyond which no edge can satisfy `query`, even after rounding.
  [[nodiscard]] double get_search_radius(const PointQuery& query) const {
    return query.max_distance * (1 + 1e-12) + error_bound_;
  }

  [[nodiscard]] bool is_near_bounds(const PointQuery& query) const {
    return query.vertical_distance <= query.max_distance &&
           Aabb2::enclose(query.point).expand(get_search_radius(query)).overlaps(extent_);
  }

  [[nodiscard]] bool scan_edges(const PointQuery& query) const;

  std::span<const Vec2> vertices_;
  Aabb2 extent_;
  double error_bound_;
  double min_z_;
  double max_z_;
};

/// Building a grid allocates, so a caller that must not allocate selects `never_build`.
enum class GridPolicy : std::uint8_t { build_when_queried_often, never_build };

/// A prism that owns its vertices. It builds a `Grid` after its edge scans have cost about as much as the
/// build. Thread-safe: one thread builds the grid while the others continue to scan.
class IndexedPrism {
 public:
  static constexpr int scans_before_grid = 2048;

  IndexedPrism(const Prism& prism, GridPolicy grid_policy);
  /// Not thread-safe: move it only before it is shared.
  IndexedPrism(IndexedPrism&& other) noexcept;

  [[nodiscard]] bool is_within_distance(Vec3 point, double max_distance) const {
    if (const Grid* grid = find_covering_grid(point)) [[likely]]
      return grid->is_within_distance(to_xy(point), max_distance);
    return test_slow_path(to_xy(point), point.z, max_distance);
  }

  /// Returns the grid, or null if it has not been built or `point` is outside its bounding box or the height
  /// range.
  [[nodiscard]] const Grid* find_covering_grid(Vec3 point) const {
    const Grid* grid = grid_.load(std::memory_order_acquire);
    return grid != nullptr && point.z >= finite_min_z_ && point.z <= finite_max_z_ &&
                   grid->covers(to_xy(point))
               ? grid
               : nullptr;
  }

  [[nodiscard]] const Prism& get_prism() const { return prism_; }
  [[nodiscard]] bool has_grid() const { return grid_ != nullptr; }

 private:
  /// Handles the points for which `find_covering_grid` returns null, and builds the grid when it is due.
  [[nodiscard]] bool test_slow_path(Vec2 point, double z, double max_distance) const;

  mutable std::atomic<const Grid*> grid_ = nullptr;
  /// The prism's height range, clamped to finite values so that an infinite Z is outside it.
  double finite_min_z_;
  double finite_max_z_;
  Prism prism_;
  std::vector<Vec2> vertices_;
  mutable std::atomic<int> remaining_scans_;
  /// Written only by the thread that decrements `remaining_scans_` to 0.
  mutable std::unique_ptr<const Grid> grid_storage_;
};

}  // namespace ringfence::detail
