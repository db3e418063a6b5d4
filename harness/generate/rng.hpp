#pragma once

#include <initializer_list>
#include <iterator>
#include <optional>

#include "world/random.hpp"

namespace ringfence::generate {

/// A seeded random number generator. C++ fixes the order of evaluation inside braces but not among arguments
/// or operands, so never draw twice in one call or sum: a seed's results would depend on the compiler.
class Rng : public world::Random {
 public:
  using Random::Random;

  bool next_bool(double probability) { return next_fraction() < probability; }
  /// Returns a number in [0, `count`). `count` must be positive.
  std::size_t next_index(std::size_t count) { return next_bits() % count; }
  /// Returns a number in [`low`, `high`].
  int next_int(int low, int high) {
    return low + static_cast<int>(next_index(static_cast<std::size_t>(high - low) + 1));
  }
  double next_sign() { return next_bool(0.5) ? 1 : -1; }

  template <class T>
  std::optional<T> next_optional(double probability, T value) {
    return next_bool(probability) ? std::optional(std::move(value)) : std::nullopt;
  }

  /// Returns one of `choices`. Repeat a choice to give it more weight.
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return std::data(choices)[next_index(choices.size())];
  }

  /// Returns an element of `container`, which must not be empty.
  auto& pick_element(auto& container) {
    return *std::next(container.begin(), static_cast<std::ptrdiff_t>(next_index(container.size())));
  }
};

}  // namespace ringfence::generate
