#pragma once

#include "ringfence/kernel/clock.hpp"
#include "transcript/op.hpp"

namespace ringfence::world {

/// Returns the time by which `op` advances the clock, including the iterations of a `repeat`.
[[nodiscard]] Duration get_duration(const transcript::Op& op);

}  // namespace ringfence::world
