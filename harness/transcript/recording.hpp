#pragma once

// A transcript is a recording if it has events and all of them are recorded events, not expectations.

#include "support/errors.hpp"
#include "transcript/validator.hpp"

namespace ringfence::transcript {

/// Throws `InvalidRecordError` unless `event` has all its fields and a `t`.
inline void require_recorded_event(const Event& event) {
  require_all_fields(event);
  if (!event.t) throw support::InvalidRecordError("a recorded event needs a \"t\"");
}

/// Returns whether `require_recorded_event` accepts `event`.
[[nodiscard]] inline bool is_recorded_event(const Event& event) try {
  require_recorded_event(event);
  return true;
} catch (const support::InvalidRecordError&) {
  return false;
}

}  // namespace ringfence::transcript
