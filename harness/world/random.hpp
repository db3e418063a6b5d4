#pragma once

#include <cstdint>

namespace ringfence::world {

/// The SplitMix64 generator. It avoids the standard distributions, whose output differs between libraries.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next_bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }

  /// Returns a uniform number in [0, 1).
  double next_fraction() { return static_cast<double>(next_bits() >> 11) * 0x1p-53; }

 private:
  std::uint64_t state_;
};

}  // namespace ringfence::world
