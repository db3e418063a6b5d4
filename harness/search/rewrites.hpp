#pragma once

// Candidates for the shrinker that it cannot reach by removal alone. They may be malformed.

#include "generate/ops.hpp"

namespace ringfence::search {

/// Returns variants of `ops` in which the op at `index` is removed and other ops compensate for it.
[[nodiscard]] std::vector<Ops> get_op_rewrites(const Ops& ops, std::size_t index);

/// Returns variants of `ops` in which every position is translated, or one player has a different id.
[[nodiscard]] std::vector<Ops> get_global_rewrites(const Ops& ops);

}  // namespace ringfence::search
