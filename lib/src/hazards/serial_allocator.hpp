#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>

#include "ringfence/hazards/hazard.hpp"

namespace ringfence::detail {

/// Allocates serials from a wrapping counter that skips those in use (H6).
class SerialAllocator {
 public:
  explicit SerialAllocator(Serial first) : next_(first) { used_[0] = 1; }  // Serial 0 is reserved.

  /// Returns nothing if all 65535 serials are in use.
  std::optional<Serial> allocate() {
    if (used_count_ == serial_count) return std::nullopt;
    // Scan the bitmap one word at a time, so that the search stays fast when it is nearly full.
    for (;;) {
      const unsigned bit = next_ % bits_per_word;
      const auto used_run_length =
          static_cast<unsigned>(std::countr_one(used_[next_ / bits_per_word] >> bit));
      next_ = static_cast<Serial>(next_ + used_run_length);
      if (bit + used_run_length < bits_per_word) break;
    }
    used_[next_ / bits_per_word] |= get_bit_mask(next_);
    ++used_count_;
    return next_++;
  }

  void release(Serial serial) {
    used_[serial / bits_per_word] &= ~get_bit_mask(serial);
    --used_count_;
  }

 private:
  static constexpr unsigned serial_count = 65535;
  static constexpr unsigned bits_per_word = 64;

  static std::uint64_t get_bit_mask(Serial serial) { return std::uint64_t{1} << (serial % bits_per_word); }

  std::array<std::uint64_t, (serial_count + 1) / bits_per_word> used_{};
  unsigned used_count_ = 0;
  Serial next_;
};

}  // namespace ringfence::detail
