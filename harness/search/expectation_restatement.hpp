#pragma once

// Turns a failing transcript into a scenario that can be shrunk. Event lines do not survive the removal of
// ops, so a failed one is restated as an `expect` or a `forbid`.

#include "check/run_result.hpp"
#include "transcript/stream.hpp"

namespace ringfence::search {

/// Returns the ops of `records` that are not assertions.
[[nodiscard]] transcript::Ops remove_expectations(const std::vector<transcript::Record>& records);

/// Returns scenarios that each have the ops of `records` and one assertion that states `finding`.
/// Returns none if `finding` is not a failed expectation.
[[nodiscard]] std::vector<transcript::Ops> restate_expectation(const std::vector<transcript::Record>& records,
                                                               const check::Finding& finding);

}  // namespace ringfence::search
