#pragma once

#include <cstdint>
#include <optional>
#include <set>

namespace ringfence::model {

/// Allocates hazard serials from 1 to 65535 with a wrapping counter (H6).
class SerialAllocator {
 public:
  struct Allocation {
    std::uint16_t serial;
    bool wrapped_or_skipped;
  };

  /// Returns nullopt if every serial is in use. `first` is the initial serial, read only by the first call.
  std::optional<Allocation> allocate(std::int64_t first) {
    const std::int64_t successor = allocation_count_ == 0 ? first : last_ + 1;
    if (allocation_count_ < max_serial) {
      // Until every serial has been allocated once, the next one is always free.
      last_ = successor > max_serial ? 1 : successor;
    } else {
      if (released_.empty()) return std::nullopt;
      const auto next = released_.lower_bound(successor);
      last_ = released_.extract(next != released_.end() ? next : released_.begin()).value();
    }
    ++allocation_count_;
    return Allocation{static_cast<std::uint16_t>(last_), last_ != successor};
  }

  void release(std::uint16_t serial) { released_.insert(serial); }

 private:
  static constexpr std::int64_t max_serial = 65535;

  std::int64_t allocation_count_ = 0;
  std::int64_t last_ = 0;
  std::set<std::int64_t> released_;
};

}  // namespace ringfence::model
