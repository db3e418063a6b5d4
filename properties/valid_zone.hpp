#pragma once

#include <rapidcheck.h>

#include "transcript/json_writer.hpp"
#include "world/conversions.hpp"

namespace ringfence::test {

/// Calls `make_json` until it returns a valid zone, of `shape` if that is given. Logs the zone for
/// RapidCheck.
ZoneDefinition generate_valid_zone(const auto& make_json, std::optional<Shape> shape = std::nullopt) {
  for (;;) {
    const transcript::Json json = make_json();
    ZoneDefinition zone = world::to_watched_zone(json).geometry;
    if (!Zone::prepare(zone) || (shape && zone.shape != *shape)) continue;
    RC_LOG() << to_json(json);
    return zone;
  }
}

}  // namespace ringfence::test
