#pragma once

// Scalar and vector arithmetic. It must stay out of the public headers, which are compiled with the game's
// floating-point flags.

#include <algorithm>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <optional>

#include "ringfence/vec.hpp"

namespace ringfence::detail {

inline Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }

/// A branchless `&&`, for unpredictable conditions. It does not short-circuit.
inline bool all_true(std::same_as<bool> auto... conditions) {
  return (static_cast<unsigned>(conditions) & ...) != 0;
}

/// A SIMD vector of two doubles. A conditional expression on it compiles to a mask, never to a branch.
using Double2 [[gnu::vector_size(16)]] = double;

/// Returns `max(value - limit, 0)`, without a branch.
inline double positive_difference(double value, double limit) {
  const Double2 difference{value - limit, 0};
  return (difference < 0 ? 0 : difference)[0];
}

/// Returns `std::clamp(value, 0, 1)`, without a branch.
inline double clamp01(double value) {
  const Double2 nonnegative{positive_difference(value, 0), 0};
  return (nonnegative > 1 ? 1 : nonnegative)[0];
}

/// Returns true if `value` is in [+0, `limit`], for a positive `limit`; false for -0 and NaN. One comparison
/// suffices, because non-negative doubles have the same order as their bit patterns.
inline bool is_nonnegative_at_most(double value, double limit) {
  return std::bit_cast<std::uint64_t>(value) <= std::bit_cast<std::uint64_t>(limit);
}

inline Vec2 to_xy(Vec3 v) { return {v.x, v.y}; }
inline double dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
inline double squared_length(Vec2 v) { return dot(v, v); }
inline double length(Vec2 v) { return std::sqrt(squared_length(v)); }
inline double length(Vec3 v) { return std::sqrt(v.x * v.x + v.y * v.y + v.z * v.z); }

inline bool is_finite(Vec2 v) { return std::isfinite(v.x) && std::isfinite(v.y); }
/// The product is NaN exactly if a component is infinite or NaN.
inline bool is_finite(Vec3 v) { return !std::isnan(0 * v.x * v.y * v.z); }

/// Returns `v`, or nothing if it is not finite (K5).
inline std::optional<Vec3> filter_finite(Vec3 v) { return is_finite(v) ? std::optional(v) : std::nullopt; }

/// Returns false if `seconds` is negative or NaN. An empty duration is valid.
inline bool is_valid_duration(std::optional<double> seconds) { return !seconds || *seconds >= 0; }

}  // namespace ringfence::detail
