#pragma once

#include <span>

#include "generate/ops.hpp"

namespace ringfence::generate {

/// Returns `ops` with the first `prefix_size` replaced by ops that recreate what exists after them:
/// definitions, entities, players, and their clients and zones. The recreated zones get new handles, so the
/// handles in the other ops are remapped; that of a removed zone becomes 0.
[[nodiscard]] Ops replace_prefix_with_setup(std::span<const Op> ops, std::size_t prefix_size);

}  // namespace ringfence::generate
