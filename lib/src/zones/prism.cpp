#include "zones/prism.hpp"

#include <limits>

namespace ringfence::detail {

bool Prism::scan_edges(const PointQuery& query) const {
  const double limit = get_search_radius(query);
  const auto is_above = [top = query.point.y + limit](const Vec2& vertex) { return vertex.y > top; };
  const auto is_below = [bottom = query.point.y - limit](const Vec2& vertex) { return vertex.y < bottom; };
  const auto get_previous = [&](auto vertex) -> const Vec2& {
    return vertex == vertices_.begin() ? vertices_.back() : vertex[-1];
  };

  bool is_odd = false;
  for (auto vertex = vertices_.begin(); vertex != vertices_.end(); ++vertex) {
    // Skip the edges that are entirely above or entirely below the search range in Y.
    if (is_above(get_previous(vertex))) {
      vertex = std::find_if_not(vertex, vertices_.end(), is_above);
    } else if (is_below(get_previous(vertex))) {
      vertex = std::find_if_not(vertex, vertices_.end(), is_below);
    }
    if (vertex == vertices_.end()) break;
    const Edge edge = Edge::from_vertices(get_previous(vertex), *vertex);
    if (!edge.is_line_farther_than(query.point, limit) && query.is_near_edge(edge)) return true;
    is_odd = is_odd != edge.crosses_right_ray(query.point);
  }
  return all_true(is_odd, extent_.contains(query.point));
}

IndexedPrism::IndexedPrism(const Prism& prism, GridPolicy grid_policy)
    : finite_min_z_(std::max(prism.min_z_, std::numeric_limits<double>::lowest())),
      finite_max_z_(std::min(prism.max_z_, std::numeric_limits<double>::max())),
      prism_(prism),
      vertices_(prism.vertices_.begin(), prism.vertices_.end()),
      remaining_scans_(grid_policy == GridPolicy::build_when_queried_often ? scans_before_grid : 0) {
  prism_.vertices_ = vertices_;
}

IndexedPrism::IndexedPrism(IndexedPrism&& other) noexcept
    : grid_(other.grid_.load()),
      finite_min_z_(other.finite_min_z_),
      finite_max_z_(other.finite_max_z_),
      prism_(other.prism_),
      vertices_(std::move(other.vertices_)),
      remaining_scans_(other.remaining_scans_.load()),
      grid_storage_(std::move(other.grid_storage_)) {}

bool IndexedPrism::test_slow_path(Vec2 point, double z, double max_distance) const {
  const PointQuery query = prism_.make_query({point.x, point.y, z}, max_distance);
  if (!prism_.is_near_bounds(query)) return false;
  if (const Grid* grid = grid_.load(std::memory_order_acquire))
    return (prism_.extent_.contains(point) && grid->has_odd_crossings(point)) ||
           grid->is_near_any_edge(query);
  if (remaining_scans_.load(std::memory_order_relaxed) > 0 && remaining_scans_.fetch_sub(1) == 1) {
    grid_storage_ = Grid::build(vertices_);
    grid_.store(grid_storage_.get(), std::memory_order_release);
  }
  return prism_.scan_edges(query);
}

}  // namespace ringfence::detail
