#include "zones/grid.hpp"

#include <limits>
#include <numbers>
#include <numeric>
#include <ranges>

#include "ringfence/zones/limits.hpp"

namespace ringfence::detail {

/// Fills the cells by recursive bisection. Each level retains only the edges that can be nearest to a point
/// in its range.
class Grid::Builder {
 public:
  Builder(Grid& grid, int row_count)
      : grid_(grid), row_count_(row_count), centre_is_inside_(grid.cells_.size()) {}

  void fill_cells() {
    for (int row = 0; row < row_count_; ++row) classify_centres(row);
    for (std::size_t edge = 0; edge < grid_.edges_.size(); ++edge)
      candidates_.push_back({static_cast<std::uint16_t>(edge), 0});
    grid_.edge_lists_ = {0, 1};  // The empty lists that all exterior and all interior cells share.
    fill_range({0, 0, grid_.column_count_, row_count_}, 0);
    grid_.edge_lists_.shrink_to_fit();
  }

 private:
  struct CellRange {
    int column;
    int row;
    int width;
    int height;
  };

  struct Candidate {
    std::uint16_t edge;
    double distance;
  };

  [[nodiscard]] Vec2 get_centre(CellRange range) const {
    return {grid_.min_corner_.x + (range.column + range.width / 2.0) * grid_.cell_size_,
            grid_.min_corner_.y + (range.row + range.height / 2.0) * grid_.cell_size_};
  }

  /// Computes the crossing parity of each cell centre in `row`. The centres whose rays cross a given edge
  /// form a prefix of the row.
  void classify_centres(int row) {
    const auto get_cell_centre = [&](int column) { return get_centre({column, row, 1, 1}); };
    const std::span inside = std::span(centre_is_inside_).subspan(grid_.get_cell_index(0, row));
    for (const Edge& edge : grid_.edges_) {
      if (!edge.crosses_right_ray(get_cell_centre(0))) continue;
      const auto columns = std::views::iota(0, grid_.column_count_);
      const auto end = std::ranges::partition_point(
          columns, [&](int column) { return edge.crosses_right_ray(get_cell_centre(column)); });
      inside[static_cast<std::size_t>(end - columns.begin()) - 1] ^= 1U;
    }
    for (auto column = static_cast<std::size_t>(grid_.column_count_) - 1; column > 0; --column)
      inside[column - 1] ^= inside[column];
  }

  /// Fills the cells in `range`. `candidates_` is a stack, and the candidates for `range` extend from the
  /// index `first` to its top.
  void fill_range(CellRange range, std::size_t first) {
    const Vec2 centre = get_centre(range);
    const double radius =
        length(Vec2{range.width / 2.0, range.height / 2.0}) * grid_.cell_size_ + grid_.cell_margin_;
    const std::size_t last = candidates_.size();
    double min_distance = std::numeric_limits<double>::infinity();
    for (Candidate& candidate : std::span(candidates_).subspan(first)) {
      candidate.distance = std::sqrt(grid_.edges_[candidate.edge].compute_squared_distance(centre));
      min_distance = std::min(min_distance, candidate.distance);
    }

    const std::size_t cell_index = grid_.get_cell_index(range.column, range.row);
    if (min_distance > radius && centre_is_inside_[cell_index] != 0) {
      for (int row = range.row; row < range.row + range.height; ++row)
        std::fill_n(&grid_.cells_[grid_.get_cell_index(range.column, row)], range.width,
                    Cell{1, interior_distance_steps});
    } else if (range.width * range.height == 1) {
      const auto distance_steps = static_cast<unsigned>(std::lround(min_distance / grid_.distance_step_));
      const std::size_t list_offset = min_distance > radius ? 0 : append_edge_list(range, first, radius);
      grid_.cells_[cell_index] = {static_cast<unsigned>(list_offset) & 0x7ffff,
                                  static_cast<int>(distance_steps & 0xfff)};
    } else {
      for (std::size_t index = first; index < last; ++index) {
        const Candidate candidate = candidates_[index];
        if (candidate.distance <= min_distance + 2 * radius) candidates_.push_back(candidate);
      }
      for (const CellRange half : split_range(range)) fill_range(half, last);
      candidates_.resize(last);
    }
  }

  static std::array<CellRange, 2> split_range(CellRange range) {
    const auto [column, row, width, height] = range;
    if (width > height)
      return {{{column, row, width / 2, height}, {column + width / 2, row, width - width / 2, height}}};
    return {{{column, row, width, height / 2}, {column, row + height / 2, width, height - height / 2}}};
  }

  /// Appends the list of the candidates within `radius` of the centre of `cell`, and returns its offset.
  std::size_t append_edge_list(CellRange cell, std::size_t first, double radius) {
    std::vector<std::uint16_t>& edge_lists = grid_.edge_lists_;
    const std::size_t start = edge_lists.size();
    edge_lists.push_back(centre_is_inside_[grid_.get_cell_index(cell.column, cell.row)]);
    for (const Candidate& candidate : std::span(candidates_).subspan(first)) {
      if (candidate.distance > radius) continue;
      edge_lists.push_back(candidate.edge);
      edge_lists[start] += 2;
      if (get_crossing_parity(grid_.edges_[candidate.edge], get_centre(cell),
                              grid_.get_column_centre_x(cell.column)))
        edge_lists[start] ^= 1U;
    }
    return start;
  }

  Grid& grid_;
  int row_count_;
  std::vector<std::uint8_t> centre_is_inside_;
  std::vector<Candidate> candidates_;
};

std::unique_ptr<const Grid> Grid::build(std::span<const Vec2> vertices) {
  const Aabb2 extent = Aabb2::enclose(vertices);
  const Vec2 size = extent.max - extent.min;
  const auto cell_count = static_cast<double>(std::min(512 * vertices.size(), 8192 + 16 * vertices.size()));
  auto grid = std::make_unique<Grid>();
  grid->min_corner_ = extent.min;
  grid->size_ = size;
  grid->cell_size_ =
      std::max(std::sqrt(size.x * size.y / cell_count), std::max(size.x, size.y) / (max_cells_per_side - 1));
  grid->cells_per_unit_ = 1 / grid->cell_size_;
  grid->distance_step_ = grid->cell_size_ / steps_per_cell;
  grid->cell_margin_ = grid->cell_size_ / 256;
  grid->max_distance_error_ =
      grid->cell_size_ / std::numbers::sqrt2 + grid->distance_step_ / 2 + grid->cell_margin_;
  grid->error_bound_ = extent.get_error_bound();
  if (grid->error_bound_ * 4 > grid->cell_margin_ || grid->error_bound_ > 1e100) return nullptr;

  grid->edges_.reserve(vertices.size());
  grid->edge_circles_.resize(vertices.size());
  for (std::size_t index = 0; index < vertices.size(); ++index) {
    const Edge& edge = grid->edges_.emplace_back(
        Edge::from_vertices(vertices[index], vertices[(index + 1) % vertices.size()]));
    if (edge.high.y != edge.low.y && edge.high.y - edge.low.y < 1e-100) return nullptr;
    grid->edge_circles_.set_circle(index, CircleArray::enclose_segment(edge.low, edge.high, index));
  }

  const int row_count = static_cast<int>(size.y * grid->cells_per_unit_) + 1;
  grid->column_count_ = static_cast<int>(size.x * grid->cells_per_unit_) + 1;
  grid->cells_.resize(grid->get_cell_index(0, row_count));
  Builder(*grid, row_count).fill_cells();
  return grid;
}

bool Grid::test_cell_edges(std::size_t list_offset, Vec2 point, const auto& is_near) const {
  const double centre_x = get_column_centre_x(get_column(point));
  bool is_odd = edge_lists_[list_offset] % 2 == 1;
  for (const std::size_t index :
       std::span(edge_lists_).subspan(list_offset + 1, edge_lists_[list_offset] / 2)) {
    if (is_near(edges_[index])) return true;
    is_odd = is_odd != get_crossing_parity(edges_[index], point, centre_x);
  }
  return is_odd;
}

bool Grid::has_odd_crossings(Vec2 point) const {
  return test_cell_edges(get_cell(point).list_offset, point, [](const Edge& /*edge*/) { return false; });
}

bool Grid::test_cell_exact(Vec2 point, double max_distance, std::size_t list_offset) const {
  const PointQuery query{point, 0, max_distance};
  const double limit = max_distance * (1 + 1e-12) + error_bound_;
  const bool is_inside = test_cell_edges(list_offset, point, [&](const Edge& edge) {
    return !edge.is_line_farther_than(point, limit) && query.is_near_edge(edge);
  });
  const bool is_list_complete = limit < cell_margin_ / 2;
  if (is_list_complete) return is_inside;
  return is_inside || is_near_any_edge(query);
}

bool Grid::is_near_any_edge(const PointQuery& query) const {
  std::array<CircleArray::Id, CircleArray::get_output_capacity(zone_limits::points_max)> output_ids;
  return std::ranges::any_of(
      edge_circles_.find_candidates({query.point, 0, query.max_distance}, output_ids.data()),
      [&](std::size_t index) { return query.is_near_edge(edges_[index]); });
}

}  // namespace ringfence::detail
