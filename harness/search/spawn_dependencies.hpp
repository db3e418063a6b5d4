#pragma once

#include <set>

#include "generate/ops.hpp"

namespace ringfence::search {

/// The spawns that one hazard's events depend on: its own, and those that have kept the sweep timer running
/// since it started, which set its phase.
struct SpawnDependencies {
  std::int64_t spawn_count = 0;
  /// The indices of those spawns, and of the `hazard.stop` ops that name them.
  std::set<std::size_t> op_indices;
};

/// Returns the dependencies of the last hazard that got `serial` before the op at index `end`, or nothing if
/// no hazard did. No op may have a `do`.
[[nodiscard]] std::optional<SpawnDependencies> find_spawn_dependencies(const Ops& ops, std::size_t end,
                                                                       std::int64_t serial);

}  // namespace ringfence::search
