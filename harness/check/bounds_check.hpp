#pragma once

#include "transcript/json.hpp"

namespace ringfence::check {

/// Returns whether `bounds`, a result of `zone.bounds`, contains the valid definition `zone` (Z8).
[[nodiscard]] bool bounds_contain_zone(const transcript::Json& bounds, const transcript::Json& zone);

}  // namespace ringfence::check
