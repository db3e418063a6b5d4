#pragma once

#include "ringfence/hazards/radius.hpp"
#include "transcript/json.hpp"

namespace ringfence::world {

/// Converts a number or a curve (see docs/reference/transcripts.md). Any other `json` gives an invalid
/// radius.
[[nodiscard]] Radius to_radius(const transcript::Json& json);

}  // namespace ringfence::world
