#pragma once

#include "lint/definition.hpp"

namespace ringfence::lint {

/// Reports `self_crossing` and `no_height_range` for the polygon `zone`, whose vertices are `ring`.
void check_polygon(const Definition& zone, const std::vector<Vec2>& ring, Findings& findings);

}  // namespace ringfence::lint
