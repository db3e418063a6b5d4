#pragma once

#include "transcript/event.hpp"

namespace ringfence::transcript {

enum class Precision : std::uint8_t {
  same_bits,
  within_1e_9,
  /// For implementations in single precision: a relative tolerance of 1e-6, and at least 1e-4.
  float32,
};

/// A NaN matches any NaN, and an infinity only itself.
[[nodiscard]] bool numbers_match(double expected, double actual, Precision precision);

/// These return whether `actual` matches every field that `expected` has, at any depth.
[[nodiscard]] bool matches(const Json& expected, const Json& actual, Precision precision);
[[nodiscard]] bool matches(const Event& expected, const Event& actual, Precision precision);

}  // namespace ringfence::transcript
