#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

namespace ringfence::model {

/// A time point or a duration in nanoseconds (K1).
using Nanos = std::int64_t;

inline constexpr Nanos one_second = 1'000'000'000;
/// A time that the clock never reaches, or an infinite duration.
inline constexpr Nanos never = std::numeric_limits<Nanos>::max();

/// Rounds to the nearest nanosecond. `seconds` must not be negative; 9e9 or more gives `never`.
inline Nanos to_nanos(double seconds) {
  if (seconds >= 9e9) return never;
  const double integer_part = std::floor(seconds);
  return static_cast<Nanos>(integer_part) * one_second +
         static_cast<Nanos>(std::round((seconds - integer_part) * 1e9));
}

inline Nanos rate_to_period(double rate) { return to_nanos(1 / rate); }

inline double to_seconds(Nanos duration) { return static_cast<double>(duration) / 1e9; }

inline Nanos add_saturating(Nanos start, Nanos duration) {
  return duration < never - start ? start + duration : never;
}

}  // namespace ringfence::model
