#pragma once

#include <optional>

#include "ringfence/error.hpp"
#include "ringfence/hazards/hazard.hpp"
#include "ringfence/hazards/radius.hpp"

namespace ringfence::detail {

/// Returns the first error among the checks of H4 that apply to both server and client definitions.
inline std::optional<Error> validate_hazard_definition(HazardId id, bool is_already_defined,
                                                       const Radius& inner,
                                                       const std::optional<Radius>& outer) {
  if (id < 0 || id > 255) return Error::invalid_id;
  if (!outer) return Error::outer_required;
  if (is_already_defined) return Error::already_defined;
  if (!inner.valid() || !outer->valid()) return Error::invalid_radius;
  return std::nullopt;
}

}  // namespace ringfence::detail
