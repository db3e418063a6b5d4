#pragma once

#include <cstdint>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

namespace ringfence::detail {

/// Selects IEEE 754 default arithmetic for the duration of a scope. Linking a game with -ffast-math enables
/// flush-to-zero for the entire process, regardless of the library's compiler flags.
class ScopedFpMode {
 public:
  ScopedFpMode() {
    if ((saved_mode_ & non_ieee_mask) != 0) write_mode(saved_mode_ & ~non_ieee_mask);
  }
  ScopedFpMode(const ScopedFpMode&) = delete;
  ScopedFpMode& operator=(const ScopedFpMode&) = delete;
  ~ScopedFpMode() {
    if ((saved_mode_ & non_ieee_mask) != 0) write_mode(saved_mode_);
  }

 private:
  // `non_ieee_mask` covers the control bits for flushing subnormals to zero and for directed rounding.
#ifdef __SSE2__
  using Mode = unsigned;
  static constexpr Mode non_ieee_mask = 0xe040;
  static Mode read_mode() { return _mm_getcsr(); }
  static void write_mode(Mode mode) { _mm_setcsr(mode); }
#elif defined(__aarch64__)
  using Mode = std::uint64_t;
  static constexpr Mode non_ieee_mask = 0x1c00000;
  static Mode read_mode() {
    Mode mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void write_mode(Mode mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else
  using Mode = unsigned;
  static constexpr Mode non_ieee_mask = 0;
  static Mode read_mode() { return 0; }
  static void write_mode(Mode /*mode*/) {}
#endif

  Mode saved_mode_ = read_mode();
};

}  // namespace ringfence::detail
