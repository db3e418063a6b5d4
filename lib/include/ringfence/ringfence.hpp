#pragma once

// Includes the entire public API. Ids in comments, such as (H15), refer to docs/rules.md.
// Names in the namespace `ringfence::detail` are internal.

#include "ringfence/effects/effects.hpp"
#include "ringfence/hazards/band.hpp"
#include "ringfence/hazards/client.hpp"
#include "ringfence/hazards/hazards.hpp"
#include "ringfence/kernel/kernel.hpp"
#include "ringfence/zones/service.hpp"
#include "ringfence/zones/validation.hpp"
