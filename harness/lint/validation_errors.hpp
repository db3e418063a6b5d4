#pragma once

// Submits definitions to the library, and turns each error that it returns into a finding with a fix.

#include "lint/definition.hpp"

namespace ringfence::lint {

/// If `zone` omits `shape` but has the fields of a box, polygon or combo, reports that and returns a copy
/// with the shape set, so that the one mistake causes no further findings.
[[nodiscard]] std::optional<Definition> check_missing_shape(const Definition& zone, Findings& findings);

/// Reports every field of `zone` that the library rejects when it is nested in `depth` combos. Children are
/// not validated. Returns false if an error makes further checks of the zone and its children meaningless.
bool validate_zone_fields(const Definition& zone, int depth, Findings& findings);

/// Reports an id that the zone service rejects.
void validate_zone_id(const Definition& zone, Findings& findings);

/// Reports every field of `hazard` that the library rejects. Returns the library's form of the definition,
/// unless a field other than the id is invalid.
[[nodiscard]] std::optional<HazardDefinition> validate_hazard(const Definition& hazard, Findings& findings);

}  // namespace ringfence::lint
