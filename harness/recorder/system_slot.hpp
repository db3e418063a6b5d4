#pragma once

#include <utility>

#include "recorder/unsupported_call_error.hpp"

namespace ringfence::recorder {

/// Tracks the one system of a kind that a transcript can represent. A game may construct a replacement before
/// it destroys the previous system, as assigning to a `unique_ptr` does, if nothing happens in between.
class SystemSlot {
 public:
  /// `overlap_count` is shared by all slots, and counts those that contain two systems.
  explicit SystemSlot(int& overlap_count) : overlap_count_(&overlap_count) {}

  /// Returns whether `system` replaces another. Throws if the slot already contains two systems.
  bool acquire(const void* system) {
    if (previous_ != nullptr) throw_overlap_error();
    previous_ = std::exchange(current_, system);
    if (previous_ != nullptr) ++*overlap_count_;
    return previous_ != nullptr;
  }

  /// Returns whether the slot became empty. Throws if it contains two systems and `system` is the newer.
  bool release(const void* system) {
    if (previous_ == nullptr) return std::exchange(current_, nullptr) != nullptr;
    if (std::exchange(previous_, nullptr) != system) throw_overlap_error();
    --*overlap_count_;
    return false;
  }

  [[noreturn]] static void throw_overlap_error() {
    throw UnsupportedCallError("the kernel has two Hazards, two Effects, or two ZoneServices for one player");
  }

 private:
  int* overlap_count_;
  const void* current_ = nullptr;
  const void* previous_ = nullptr;
};

}  // namespace ringfence::recorder
