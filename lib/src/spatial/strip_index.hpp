#pragma once

#include "spatial/circle_array.hpp"

namespace ringfence::detail {

/// A copy of a `CircleArray`, sorted into parallel strips so that a query scans only a few of them. Each
/// strip has a bitmask of which of its 64 cells contain a circle's centre, so most queries on a sparse map
/// scan nothing.
class StripIndex {
 public:
  /// Rebuilds the index from `circles`, whose ids must be in ascending order.
  void build(const CircleArray& circles);

  /// Like `circles.find_candidates`, to which it falls back if many circles are in range. `circles` must be
  /// the array that was passed to `build`.
  [[gnu::always_inline]] std::span<CircleArray::Id> find_candidates(const QueryAnnulus& annulus,
                                                                    const CircleArray& circles,
                                                                    CircleArray::Id* output_ids) const {
    const float search_radius = annulus.outer + largest_radius_;
    const bool can_use_index = search_radius >= 0 && search_radius < 4 * max_strip_radius_ &&
                               std::abs(annulus.x) + std::abs(annulus.y) < max_coordinate;
    if (!can_use_index) return circles.find_candidates(annulus, output_ids);

    const auto [strip_coordinate, cell_coordinate] = to_strip_axes(annulus.x, annulus.y);
    const std::size_t first_strip = strip_axis_.quantize(strip_coordinate - search_radius) + 1;
    const std::size_t last_strip = strip_axis_.quantize(strip_coordinate + search_radius) + 1;
    std::uint64_t occupied_mask = 0;
    for (std::size_t strip = first_strip; strip <= last_strip; ++strip)
      occupied_mask |= occupied_cells_[strip];
    const std::uint64_t query_mask =
        (std::uint64_t{2} << cell_axis_.quantize(cell_coordinate + search_radius)) -
        (std::uint64_t{1} << cell_axis_.quantize(cell_coordinate - search_radius));
    if ((occupied_mask & query_mask) == 0 && strip_offsets_[1] == 0) return {};
    return search_range(annulus, circles, strip_offsets_[first_strip], strip_offsets_[last_strip + 1],
                        output_ids);
  }

 private:
  /// The index's arithmetic cannot overflow for coordinates below this magnitude.
  static constexpr float max_coordinate = 1e18F;

  /// Divides an axis into bins of equal width. The first and last bins are unbounded.
  struct AxisQuantizer {
    AxisQuantizer() = default;
    /// Covers the range of `width` that starts at `from`, with a margin on both sides.
    AxisQuantizer(float from, float width, std::size_t bin_count)
        : start(from - width / 8),
          last_bin(static_cast<float>(bin_count - 1)),
          bins_per_unit(last_bin / (width * 1.25F)) {}

    [[nodiscard]] std::size_t quantize(float coordinate) const {
      return static_cast<unsigned>(
          std::min(std::max((coordinate - start) * bins_per_unit, first_bin), last_bin));
    }

    float start = 0;
    /// Always 0. A constant would make the clamp compile to a branch.
    float first_bin = 0;
    float last_bin = 0;
    float bins_per_unit = 0;
  };

  [[nodiscard]] std::pair<float, float> to_strip_axes(float x, float y) const {
    return strips_divide_x_ ? std::pair(x, y) : std::pair(y, x);
  }

  /// Fits the axes to a sample of `circles`, so that a few outliers cannot force the rest into one strip.
  void fit_axes(const CircleArray& circles);
  /// Searches the indices [`first`, `last`) of `sorted_circles_`, and the oversized circles.
  std::span<CircleArray::Id> search_range(const QueryAnnulus& annulus, const CircleArray& circles,
                                          std::size_t first, std::size_t last,
                                          CircleArray::Id* output_ids) const;

  bool strips_divide_x_ = true;
  AxisQuantizer strip_axis_;
  AxisQuantizer cell_axis_;
  /// Circles with a greater radius are oversized. They are stored in strip 0, which every query scans.
  float max_strip_radius_ = 0;
  /// The largest radius outside strip 0.
  float largest_radius_ = 0;
  /// The first index of each strip in `sorted_circles_`.
  std::vector<std::uint32_t> strip_offsets_;
  /// For each strip, one bit for each cell that contains a circle's centre.
  std::vector<std::uint64_t> occupied_cells_;
  CircleArray sorted_circles_;
  /// A scratch buffer, retained so that `build` does not allocate.
  std::vector<std::uint32_t> strip_by_circle_;
};

}  // namespace ringfence::detail
