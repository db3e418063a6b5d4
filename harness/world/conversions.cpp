#include "world/conversions.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "world/curves.hpp"

namespace ringfence::world {
namespace {

constexpr double nan = std::numeric_limits<double>::quiet_NaN();

std::optional<double> to_number(const Json* json) {
  return json != nullptr ? std::optional(json->number().value_or(nan)) : std::nullopt;
}

std::optional<double> to_number(const std::optional<Json>& json) {
  return to_number(json ? &*json : nullptr);
}

std::optional<Vec3> to_vec3(const Json* json) {
  return json != nullptr ? std::optional(world::to_vec3(*json)) : std::nullopt;
}

std::string to_string_or_empty(const Json* json) {
  const auto* text = json != nullptr ? json->get<std::string>() : nullptr;
  return text != nullptr ? *text : "";
}

Vec2 to_vertex(const Json& json) {
  const std::span<const Json> items = get_items(&json);
  const bool is_array = items.size() == 2 || items.size() == 3;
  return {to_number(is_array ? items.data() : json.find("x")).value_or(nan),
          to_number(is_array ? &items[1] : json.find("y")).value_or(nan)};
}

/// A malformed `json` gives an `Attach` with no target, which the library rejects.
Attach to_attach(const Json& json) {
  Attach attach{.offset = to_vec3(json.find("offset")).value_or(Vec3{})};
  for (const auto& [key, id] : {std::pair("entity", &attach.entity), std::pair("player", &attach.player)}) {
    const Json* member = json.find(key);
    if (member == nullptr) continue;
    *id = member->integer();
    if (!*id) return {};
  }
  if (const Json* follow = json.find("followHeading")) {
    if (follow->get<bool>() == nullptr) return {};
    attach.follow_heading = *follow->get<bool>();
  }
  return attach;
}

Shape to_shape(const Json& json) {
  if (json.get<Json::Object>() == nullptr) return Shape::unknown;
  const Json* shape = json.find("shape");
  return shape != nullptr ? shape_named(to_string_or_empty(shape)) : Shape::cylinder;
}

ZoneDefinition to_zone_definition(const Json& json) {
  ZoneDefinition zone{
      .shape = to_shape(json),
      .position = to_vec3(json.find("position")),
      .radius = to_number(json.find("radius")).value_or(nan),
      .max_height = to_number(json.find("maxHeight")),
      .size = to_vec3(json.find("size")).value_or(Vec3{}),
      .rotation_degrees = to_number(json.find("rotation")).value_or(0),
      .min_z = to_number(json.find("minZ")),
      .max_z = to_number(json.find("maxZ")),
  };
  for (const Json& vertex : get_items(json.find("points"))) zone.points.push_back(to_vertex(vertex));
  for (const Json& child : get_items(json.find("zones"))) zone.zones.push_back(to_zone_definition(child));
  if (const Json* attach = json.find("attach")) zone.attach = to_attach(*attach);
  return zone;
}

/// Returns the first definition with an unknown shape, in the library's validation order, or null.
const Json* find_unknown_shape(const Json& json) {
  const Shape shape = to_shape(json);
  if (shape != Shape::combo) return shape == Shape::unknown ? &json : nullptr;
  for (const Json& child : get_items(json.find("zones"))) {
    if (const Json* found = find_unknown_shape(child)) return found;
  }
  return nullptr;
}

/// Clamps an integer of any size. Any other `number` gives 0, which the library rejects.
std::int64_t to_limit(double number) {
  const bool is_integer = std::isfinite(number) && std::trunc(number) == number;
  return is_integer ? static_cast<std::int64_t>(std::clamp(number, 0.0, 1e18)) : 0;
}

}  // namespace

std::span<const Json> get_items(const Json* json) {
  const auto* items = json != nullptr ? json->get<Json::Array>() : nullptr;
  return items != nullptr ? std::span(*items) : std::span<const Json>();
}

Vec3 to_vec3(const Json& json) {
  return to_vec3(transcript::parse_point(json).value_or(transcript::Point{nan, nan, nan}));
}

HazardId to_hazard_id(std::optional<std::int64_t> id) {
  return static_cast<HazardId>(std::clamp<std::int64_t>(id.value_or(-1), -1, 256));
}

HazardDefinition to_hazard_definition(const transcript::op::HazardDefine& define) {
  HazardDefinition definition{.duration_seconds = to_number(define.duration)};
  if (define.inner) definition.inner = to_radius(*define.inner);
  if (define.outer) definition.outer = to_radius(*define.outer);
  definition.height = to_number(define.height).value_or(definition.height);
  return definition;
}

Result<Zone> prepare_zone(const Json& json) {
  return Zone::prepare(to_zone_definition(json)).map_error([&](Error error) {
    return correct_zone_error(json, error);
  });
}

WatchedZone to_watched_zone(const Json& json) {
  return {
      .id = to_string_or_empty(json.find("id")),
      .geometry = to_zone_definition(json),
      .hysteresis = to_number(json.find("hysteresis")),
      .enter_event = to_string_or_empty(json.find("enterEvent")),
      .exit_event = to_string_or_empty(json.find("exitEvent")),
  };
}

Error correct_zone_error(const Json& json, Error error) {
  const Json* rejected = nullptr;
  if (error == Error::invalid_id) rejected = &json;
  if (error == Error::unknown_shape) rejected = find_unknown_shape(json);
  return rejected != nullptr && rejected->get<Json::Object>() == nullptr ? Error::invalid_definition : error;
}

Result<ZoneQuery> to_zone_query(const std::optional<Json>& options) {
  if (!options) return ZoneQuery{};
  if (options->get<Json::Object>() == nullptr) return tl::unexpected(Error::invalid_options);
  return ZoneQuery{to_number(options->find("grace")).value_or(0), to_vec3(options->find("origin")),
                   to_number(options->find("rotation"))};
}

Result<PlayerQuery> to_player_query(const std::optional<Json>& options) {
  if (!options) return PlayerQuery{};
  const Result<ZoneQuery> geometry = to_zone_query(options);
  if (!geometry) return tl::unexpected(geometry.error());
  PlayerQuery query{.grace = geometry->grace,
                    .origin = geometry->origin,
                    .rotation_degrees = geometry->rotation_degrees,
                    .max_age_ms = to_number(options->find("maxAgeMs"))};
  if (const std::optional<double> limit = to_number(options->find("limit"))) query.limit = to_limit(*limit);

  const Json* bucket = options->find("bucket");
  if (bucket == nullptr || (bucket->get<bool>() != nullptr && !*bucket->get<bool>())) return query;
  if (!bucket->number()) return tl::unexpected(Error::invalid_options);
  constexpr std::int64_t unmatched_bucket = transcript::max_integer + 1;
  query.bucket = bucket->integer().value_or(unmatched_bucket);
  return query;
}

Json to_json(const Bounds& bounds) {
  Json::Object members{
      {"x", bounds.centre.x}, {"y", bounds.centre.y}, {"z", bounds.centre.z}, {"radius", bounds.radius}};
  if (bounds.min_z) members.push_back({"minZ", *bounds.min_z});
  if (bounds.max_z) members.push_back({"maxZ", *bounds.max_z});
  return members;
}

Json to_json(const std::vector<PlayerInZone>& players) {
  Json::Array entries;
  for (const PlayerInZone& entry : players) {
    entries.emplace_back(Json::Object{
        {"playerId", entry.player},
        {"bucket", entry.bucket},
        {"distance", entry.distance},
        {"fresh", entry.fresh},
        {"ageMs", entry.age_ms},
        {"name", entry.name},
        {"position", Json::Object{{"x", entry.position.x}, {"y", entry.position.y}, {"z", entry.position.z}}},
        {"heading", entry.heading_degrees},
        {"speed", entry.speed},
    });
  }
  return entries;
}

}  // namespace ringfence::world
