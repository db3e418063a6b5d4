#include "ringfence/kernel/clock.hpp"

#include <algorithm>
#include <cmath>

namespace ringfence {

Duration from_seconds(double seconds) {
  if (!(seconds > 0)) return Duration::zero();
  if (seconds >= 9e9) return never;
  // Convert the integer and fractional parts separately: beyond 104 days, a double cannot represent every
  // nanosecond count.
  const auto integer_seconds = static_cast<std::int64_t>(seconds);
  return std::chrono::seconds(integer_seconds) +
         Duration(std::llround((seconds - static_cast<double>(integer_seconds)) * 1e9));
}

double to_seconds(Duration duration) { return static_cast<double>(duration.count()) / 1e9; }

Time later(Time time, Duration delay) { return time + std::clamp(delay, Duration::zero(), never - time); }

}  // namespace ringfence
