#pragma once

// Reports `ignored_key` for keys that appear to be intended for the library, which silently ignores them.

#include "lint/definition.hpp"

namespace ringfence::lint {

/// `zone.json` must be an object. `is_child` is true inside a combo. The zone's children are not checked.
void check_zone_keys(const Definition& zone, Shape shape, bool is_child, Findings& findings);

void check_hazard_keys(const Definition& hazard, Findings& findings);

}  // namespace ringfence::lint
