#pragma once

// Converts between transcript values and library types. Validation is left to the library: a value of the
// wrong type becomes one, usually NaN, that it rejects with the specified error in the specified order.

#include <span>

#include "ringfence/hazards/hazards.hpp"
#include "ringfence/zones/service.hpp"
#include "ringfence/zones/validation.hpp"
#include "transcript/op.hpp"

namespace ringfence::world {

using transcript::Json;

inline Vec3 to_vec3(transcript::Point point) { return {point.x, point.y, point.z}; }
inline transcript::Point to_point(Vec3 point) { return {point.x, point.y, point.z}; }

/// Returns the elements of `json`, or none if it is null or not an array.
[[nodiscard]] std::span<const Json> get_items(const Json* json);
[[nodiscard]] Vec3 to_vec3(const Json& json);
/// Returns an out-of-range id if `id` is missing or out of range.
[[nodiscard]] HazardId to_hazard_id(std::optional<std::int64_t> id);
[[nodiscard]] HazardDefinition to_hazard_definition(const transcript::op::HazardDefine& define);

[[nodiscard]] Result<Zone> prepare_zone(const Json& json);
[[nodiscard]] WatchedZone to_watched_zone(const Json& json);
/// Returns `invalid_definition` if the library's `error` for the zone `json` is due to a definition that is
/// not an object, which the C++ API cannot represent. Otherwise returns `error`.
[[nodiscard]] Error correct_zone_error(const Json& json, Error error);
/// These fail with `invalid_options` if `options` is not an object, or a player query's bucket is malformed.
[[nodiscard]] Result<ZoneQuery> to_zone_query(const std::optional<Json>& options);
[[nodiscard]] Result<PlayerQuery> to_player_query(const std::optional<Json>& options);

[[nodiscard]] Json to_json(const Bounds& bounds);
[[nodiscard]] Json to_json(const std::vector<PlayerInZone>& players);

}  // namespace ringfence::world
