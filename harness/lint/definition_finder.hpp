#pragma once

#include "lint/definition.hpp"

namespace ringfence::lint {

/// Returns each definition that is reachable from `roots`, once, located by its shortest key path. Stubs are
/// searched but not returned. Throws `FatalError` if a definition is cyclic or too large.
[[nodiscard]] std::vector<Definition> find_definitions(const std::vector<hosts::RootTable>& roots);

}  // namespace ringfence::lint
