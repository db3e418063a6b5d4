#pragma once

#include <chrono>

namespace ringfence {

/// A length of game time, in nanoseconds.
using Duration = std::chrono::nanoseconds;
/// An instant of game time, in nanoseconds since the kernel was constructed.
using Time = std::chrono::nanoseconds;

/// A time that no clock reaches, and a delay that never elapses.
inline constexpr Duration never = Duration::max();

/// Converts `seconds` to the nearest nanosecond (K1). Returns `never` for 9e9 or more, and 0 for a negative
/// number or NaN.
[[nodiscard]] Duration from_seconds(double seconds);
/// Converts `duration` to seconds.
[[nodiscard]] double to_seconds(Duration duration);

/// Returns `time + delay`, or `never` if the sum would overflow. A negative `delay` counts as 0. `time` must
/// not be negative.
[[nodiscard]] Time later(Time time, Duration delay);

/// The game clock. Only `Kernel::advance` and `Kernel::jump` change it.
class Clock {
 public:
  /// Returns the current game time.
  [[nodiscard]] Time now() const { return now_; }

 private:
  friend class Scheduler;
  Time now_{0};
};

}  // namespace ringfence
