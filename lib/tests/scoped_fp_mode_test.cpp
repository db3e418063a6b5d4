#include "kernel_fixture.hpp"

#ifdef __SSE2__
#include <xmmintrin.h>

namespace ringfence::test {
namespace {

TEST(ScopedFpMode, SpawnPreservesSubnormalsAndRestoresFlushToZero) {
  Kernel kernel(nullptr);
  std::optional<Frame> sent_frame;
  Hazards hazards(kernel, {.send = [&](const Packet& packet) { sent_frame = packet.frame; }});
  ASSERT_TRUE(hazards.define(1, {.outer = 1}));

  const unsigned original_mode = _mm_getcsr();
  constexpr unsigned fast_math_bits = 0x8040;
  _mm_setcsr(original_mode | fast_math_bits);
  hazards.spawn(1, Vec3{0x1p-140, 0, 0});
  const unsigned mode_after_spawn = _mm_getcsr();
  _mm_setcsr(original_mode);

  EXPECT_EQ(std::get<SpawnMessage>(*decode(sent_frame->bytes())).origin.x, 0x1p-140);
  EXPECT_EQ(mode_after_spawn & fast_math_bits, fast_math_bits);
}

}  // namespace
}  // namespace ringfence::test
#endif
