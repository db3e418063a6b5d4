#pragma once

#include "check/event_diff_checker.hpp"

namespace ringfence::report {

/// Returns lines that count the added and removed events of each type in `recording`, and show the first few.
[[nodiscard]] std::string format_event_diff(const check::EventDiff& diff,
                                            const transcript::Source& recording);

}  // namespace ringfence::report
