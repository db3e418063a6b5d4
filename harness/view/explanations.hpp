#pragma once

// The sentences that explain an event with numbers. They only measure: the library decides every result.

#include "transcript/event.hpp"
#include "view/timeline_data.hpp"

namespace ringfence::view {

/// Returns `test` with its description, which starts with `prefix`.
[[nodiscard]] StepExplanation explain_test(const TestInput& test, const std::string& prefix = "");

/// Returns extra sentences for a swept hazard's entry or exit that the ends of its span do not explain.
[[nodiscard]] std::string explain_swept_span(const HazardTestInput& test, const Hazard& hazard, bool is_entry,
                                             Time now);

[[nodiscard]] std::string explain_spawn(const Hazard& hazard);
[[nodiscard]] std::string explain_retirement(const Hazard& hazard, transcript::event::RetireReason reason,
                                             Time now);

/// Returns whether only the height difference prevented a hit. False if a zone's margin applied.
[[nodiscard]] bool is_height_miss(const TestInput& input);

/// Returns the distance from the end of the path to the shape: 0 for a hit, and infinity without a position.
[[nodiscard]] double compute_distance(const TestInput& input);

}  // namespace ringfence::view
