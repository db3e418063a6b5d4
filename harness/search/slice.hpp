#pragma once

#include "generate/ops.hpp"

namespace ringfence::search {

/// Reduces a scenario whose `expect` at `expect_index` fails. `shrink` cannot, because an empty world fails
/// it too. Removes only the ops that cannot affect the expected event: other players, hazards, zones and
/// systems, queries, other assertions, and everything after the deadline. Changes no position, size or time.
[[nodiscard]] Ops slice_for_expect(const Ops& ops, std::size_t expect_index);

}  // namespace ringfence::search
