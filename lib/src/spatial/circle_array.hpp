#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "numeric.hpp"

namespace ringfence::detail {

/// The search region of a broad-phase query. It is stored as floats and padded by much more than their
/// rounding error, so it is conservative: it can exclude a candidate, but not confirm one.
struct QueryAnnulus {
  QueryAnnulus(Vec2 centre, double inner_radius, double outer_radius)
      : x(static_cast<float>(centre.x)), y(static_cast<float>(centre.y)) {
    const double padding = (std::abs(centre.x) + std::abs(centre.y) + 1) * relative_padding;
    inner = static_cast<float>(inner_radius * (1 - relative_padding) - padding);
    outer = static_cast<float>(outer_radius * (1 + relative_padding) + padding);
  }

  /// Sixteen times the relative error of rounding to a float.
  static constexpr double relative_padding = 1e-6;

  float x;
  float y;
  float inner;
  float outer;
};

/// Bounding circles in a SIMD layout, searched with the widest vectors that the CPU supports. A search
/// returns every circle that touches an annulus, and possibly false positives. A circle whose test is
/// inconclusive because of overflow or NaN is returned.
class CircleArray {
 public:
  using Id = std::uint32_t;

  static constexpr std::size_t block_size = 16;

  struct alignas(64) Block {
    std::array<float, block_size> x;
    std::array<float, block_size> y;
    std::array<float, block_size> radius;
    std::array<Id, block_size> id;
  };

  struct Circle {
    float x;
    float y;
    float radius;
    Id id;
  };

  using SearchFunction = Id*(const QueryAnnulus& annulus, const Block* block, const Block* end, Id* output);

  CircleArray();

  /// Returns a float circle that encloses the given circle despite rounding.
  static Circle make_circle(Vec2 centre, double radius, std::size_t id) {
    const QueryAnnulus padded(centre, 0, radius);
    return {padded.x, padded.y, padded.outer, static_cast<Id>(id)};
  }

  /// Returns a circle that encloses the segment from `a` to `b`.
  static Circle enclose_segment(Vec2 a, Vec2 b, std::size_t id) {
    return make_circle({a.x / 2 + b.x / 2, a.y / 2 + b.y / 2}, length(b - a) / 2, id);
  }

  /// The caller must then call `set_circle` for each new index.
  void resize(std::size_t size);

  void set_circle(std::size_t index, Circle circle) {
    Block& block = blocks_[index / block_size];
    const std::size_t lane = index % block_size;
    block.x[lane] = circle.x;
    block.y[lane] = circle.y;
    block.radius[lane] = circle.radius;
    block.id[lane] = circle.id;
  }

  [[nodiscard]] Circle get_circle(std::size_t index) const {
    const Block& block = blocks_[index / block_size];
    const std::size_t lane = index % block_size;
    return {block.x[lane], block.y[lane], block.radius[lane], block.id[lane]};
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  /// Returns the capacity that `output_ids` needs for `size` circles. A search writes past its last result.
  static constexpr std::size_t get_output_capacity(std::size_t size) { return size + 2 * block_size; }

  /// Writes the ids of the candidates for `annulus` to `output_ids`, in index order, and returns them.
  std::span<Id> find_candidates(const QueryAnnulus& annulus, Id* output_ids) const {
    return find_candidates(annulus, 0, size_, output_ids);
  }
  /// Searches only the blocks that contain the indices in [`first`, `last`).
  std::span<Id> find_candidates(const QueryAnnulus& annulus, std::size_t first, std::size_t last,
                                Id* output_ids) const {
    Id* end = search_(annulus, blocks_.data() + first / block_size,
                      blocks_.data() + (last + block_size - 1) / block_size, output_ids);
    while (end != output_ids && end[-1] == padding_id) --end;
    return {output_ids, end};
  }

 private:
  /// The id of the unused lanes of the last block.
  static constexpr Id padding_id = ~Id{0};

  /// The implementation for this CPU. Cached, because dispatching costs as much as a short search.
  SearchFunction* search_;
  std::vector<Block> blocks_;
  std::size_t size_ = 0;
};

}  // namespace ringfence::detail
