#include "spatial/circle_array.hpp"

#include <limits>

// Highway 1.0 does not dispatch to this target, and fails to compile if -march=native makes it the baseline.
#define HWY_DISABLED_TARGETS HWY_AVX3_DL

// Highway includes this file once for each instruction set, and selects one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "spatial/circle_array.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ringfence::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

CircleArray::Id* search_blocks(const QueryAnnulus& annulus, const CircleArray::Block* block,
                               const CircleArray::Block* end, CircleArray::Id* output) {
  const hn::CappedTag<float, CircleArray::block_size> float_tag;
  const hn::RebindToUnsigned<decltype(float_tag)> id_tag;
  const auto x = hn::Set(float_tag, annulus.x);
  const auto y = hn::Set(float_tag, annulus.y);
  const auto inner = hn::Set(float_tag, annulus.inner);
  const auto outer = hn::Set(float_tag, annulus.outer);
  for (; block != end; ++block) {
    for (std::size_t lane = 0; lane < CircleArray::block_size; lane += hn::Lanes(float_tag)) {
      const auto dx = hn::Sub(hn::Load(float_tag, &block->x[lane]), x);
      const auto dy = hn::Sub(hn::Load(float_tag, &block->y[lane]), y);
      const auto squared_distance = hn::MulAdd(dx, dx, hn::Mul(dy, dy));
      const auto radius = hn::Load(float_tag, &block->radius[lane]);
      const auto max_distance = hn::Add(outer, radius);
      const auto min_distance = hn::Sub(inner, radius);
      // Both comparisons test for separation, so a NaN leaves the circle among the candidates.
      const auto is_beyond_outer = hn::Gt(squared_distance, hn::Mul(max_distance, max_distance));
      const auto is_inside_inner = hn::Lt(squared_distance, hn::Mul(min_distance, hn::Abs(min_distance)));
      const auto is_candidate = hn::RebindMask(id_tag, hn::Not(hn::Or(is_beyond_outer, is_inside_inner)));
      hn::StoreU(hn::Compress(hn::Load(id_tag, &block->id[lane]), is_candidate), id_tag, output);
      output += hn::CountTrue(id_tag, is_candidate);
    }
  }
  return output;
}

CircleArray::SearchFunction* get_search_function() { return search_blocks; }

}  // namespace
}  // namespace ringfence::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ringfence::detail {

HWY_EXPORT(get_search_function);

CircleArray::CircleArray() : search_(HWY_DYNAMIC_DISPATCH(get_search_function)()) {}

void CircleArray::resize(std::size_t size) {
  if (size == size_) return;
  size_ = size;
  blocks_.resize((size + block_size - 1) / block_size);
  for (std::size_t index = size; index % block_size != 0; ++index)
    set_circle(index, {std::numeric_limits<float>::max(), 0, 0, padding_id});
}

}  // namespace ringfence::detail
#endif
