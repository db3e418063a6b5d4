#pragma once

#include "view/timeline_data.hpp"
#include "view/view_input.hpp"

namespace ringfence::view {

/// Runs the ops of `input` on the library to obtain shapes and positions, and merges the events of `input`
/// with them. Throws `FatalError` if an op is invalid or exceeds a limit.
[[nodiscard]] TimelineData build_timeline(const ViewInput& input, Window window);

}  // namespace ringfence::view
