#pragma once

// Chooses the rule that a difference from the model is reported under.

#include "check/predictor.hpp"

namespace ringfence::check {

/// Returns whether both events are the same packet about the same hazard, with different content. That
/// violates W1, whichever rule sent the packet.
[[nodiscard]] bool is_payload_mismatch(const Event& predicted, const Event& actual);

/// Returns the rule that an unpredicted `event` violates, judging by its type alone.
[[nodiscard]] Rule get_default_rule(const Event& event);

/// Returns the required rule that a subject violates by emitting `actual` for `op` instead of `predicted`,
/// which points into `prediction.events`. Either event may be null, but not both.
[[nodiscard]] Rule find_violated_required_rule(const Op& op, const Prediction& prediction,
                                               const Event* predicted, const Event* actual);

}  // namespace ringfence::check
