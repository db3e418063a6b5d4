#pragma once

// Linear motion over normalised time, from 0 to 1. The formulas are in docs/reference/swept.md.

#include "numeric.hpp"

namespace ringfence::detail {

/// Interpolates linearly. Exact at `t` = 0 and `t` = 1, and when `from == to`, even if both are infinite.
inline double lerp(double from, double to, double t) {
  return t == 1 || from == to ? to : from + (to - from) * t;
}

inline Vec3 lerp(Vec3 from, Vec3 to, double t) {
  return {lerp(from.x, to.x, t), lerp(from.y, to.y, t), lerp(from.z, to.z, t)};
}

/// The closed interval of normalised time in which a set of constraints is satisfied. Each method adds a
/// constraint, and returns false if the interval becomes empty.
struct TimeInterval {
  double low = 0;
  double high = 1;

  /// Requires `lerp(from, to, t) >= 0`.
  [[nodiscard]] bool clip_to_nonnegative(double from, double to) {
    if (!(from >= 0) && !(to >= 0)) return false;
    if (from < 0) low = std::max(low, from / (from - to));
    if (to < 0) high = std::min(high, from / (from - to));
    return low <= high;
  }

  /// Requires `abs(lerp(from, to, t)) <= limit`.
  [[nodiscard]] bool clip_to_magnitude(double limit, double from, double to) {
    return clip_to_nonnegative(limit - from, limit - to) && clip_to_nonnegative(limit + from, limit + to);
  }
};

}  // namespace ringfence::detail
