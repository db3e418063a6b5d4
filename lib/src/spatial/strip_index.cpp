#include "spatial/strip_index.hpp"

#include <numeric>

namespace ringfence::detail {

void StripIndex::fit_axes(const CircleArray& circles) {
  // The two smallest and two largest samples on one axis. The range ignores one outlier at each end.
  struct SampleRange {
    std::array<float, 2> smallest{max_coordinate, max_coordinate};
    std::array<float, 2> largest{-max_coordinate, -max_coordinate};

    void add_sample(float value) {
      smallest = {std::min(smallest[0], value), std::min(smallest[1], std::max(smallest[0], value))};
      largest = {std::max(largest[0], value), std::max(largest[1], std::min(largest[0], value))};
    }
    [[nodiscard]] float get_width() const { return std::max(largest[1] - smallest[1], 1.0F); }
  };
  constexpr std::size_t sample_size = 32;
  SampleRange x;
  SampleRange y;
  for (std::size_t index = 0; index < sample_size; ++index) {
    const CircleArray::Circle circle = circles.get_circle(index * circles.size() / sample_size);
    x.add_sample(std::clamp(circle.x, -max_coordinate, max_coordinate));
    y.add_sample(std::clamp(circle.y, -max_coordinate, max_coordinate));
  }
  strips_divide_x_ = x.get_width() > y.get_width();
  const SampleRange& strip_range = strips_divide_x_ ? x : y;
  const SampleRange& cell_range = strips_divide_x_ ? y : x;

  const std::size_t strip_count = circles.size() / 4 + 2;
  strip_axis_ = AxisQuantizer(strip_range.smallest[1], strip_range.get_width(), strip_count);
  cell_axis_ = AxisQuantizer(cell_range.smallest[1], cell_range.get_width(), 64);
  max_strip_radius_ = strip_range.get_width() / 64;
  strip_offsets_.assign(strip_count + 2, 0);
  occupied_cells_.assign(strip_count + 1, 0);
}

void StripIndex::build(const CircleArray& circles) {
  fit_axes(circles);
  strip_by_circle_.resize(circles.size());
  float largest_radius = 0;
  for (std::size_t index = 0; index < circles.size(); ++index) {
    const CircleArray::Circle circle = circles.get_circle(index);
    std::size_t strip = 0;
    if (circle.radius <= max_strip_radius_) {
      const auto [strip_coordinate, cell_coordinate] = to_strip_axes(circle.x, circle.y);
      strip = strip_axis_.quantize(strip_coordinate) + 1;
      occupied_cells_[strip] |= std::uint64_t{1} << cell_axis_.quantize(cell_coordinate);
      largest_radius = std::max(largest_radius, circle.radius);
    }
    strip_by_circle_[index] = static_cast<std::uint32_t>(strip);
    ++strip_offsets_[strip];
  }
  largest_radius_ = largest_radius;

  // Counting sort: each count becomes its strip's end offset, and then its start offset as the strip is
  // filled backward.
  std::partial_sum(strip_offsets_.begin(), strip_offsets_.end(), strip_offsets_.begin());
  sorted_circles_.resize(circles.size());
  for (std::size_t index = 0; index < circles.size(); ++index)
    sorted_circles_.set_circle(--strip_offsets_[strip_by_circle_[index]], circles.get_circle(index));
}

std::span<CircleArray::Id> StripIndex::search_range(const QueryAnnulus& annulus, const CircleArray& circles,
                                                    std::size_t first, std::size_t last,
                                                    CircleArray::Id* output_ids) const {
  const std::size_t oversized_count = strip_offsets_[1];
  if (last - first + oversized_count > circles.size() / 8)
    return circles.find_candidates(annulus, output_ids);
  std::size_t count = sorted_circles_.find_candidates(annulus, first, last, output_ids).size();
  if (oversized_count > 0)
    count += sorted_circles_.find_candidates(annulus, 0, oversized_count, output_ids + count).size();
  const std::span candidates(output_ids, count);
  std::ranges::sort(candidates);
  // The two searches may have scanned the same block.
  return {candidates.begin(), std::ranges::unique(candidates).begin()};
}

}  // namespace ringfence::detail
