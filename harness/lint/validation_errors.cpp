#include "lint/validation_errors.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ringfence/zones/limits.hpp"
#include "support/suggestions.hpp"
#include "transcript/definition_keys.hpp"

namespace ringfence::lint {
namespace {

/// The field that causes `error`, and the advice for it.
struct FixHint {
  Error error;
  std::string_view key;
  std::string fix;
};

/// Returns null if `error` is not about one field of a zone.
const FixHint* find_zone_hint(Error error) {
  namespace limits = zone_limits;
  static const std::vector<FixHint> hints{
      {Error::unknown_shape, "shape", "use cylinder, sphere, box, poly or combo"},
      {Error::invalid_position, "position", "give a point with finite x, y and z"},
      {Error::invalid_rotation, "rotation", "give a finite number of degrees"},
      {Error::invalid_radius, "radius",
       fmt::format("give a number above 0 and up to {}", limits::radius_max)},
      {Error::invalid_max_height, "maxHeight",
       fmt::format("give a number above 0 and up to {}", limits::height_max)},
      {Error::max_height_unsupported, "maxHeight", "remove it, or change the sphere to a cylinder"},
      {Error::invalid_size, "size",
       fmt::format("give x, y and z, each above 0 and up to {}", limits::size_max)},
      {Error::invalid_points, "points",
       fmt::format("give a list of at least {} vertices, each with finite x and y", limits::points_min)},
      {Error::too_many_points, "points",
       fmt::format("use at most {} vertices, or split the polygon into a combo", limits::points_max)},
      {Error::degenerate_polygon, "points", "list the vertices in order around an area, not along one line"},
      {Error::invalid_height_range, "minZ", "give finite numbers, with minZ no greater than maxZ"},
      {Error::invalid_zones, "zones", "give a list of at least one definition"},
      {Error::too_many_zones, "zones",
       fmt::format("use at most {} children, or group them into nested combos", limits::children_max)},
      {Error::zone_nesting_too_deep, "zones",
       fmt::format("nest at most {} combos, by moving these children up", limits::combo_depth_max)},
      {Error::invalid_attach, "attach",
       "give an integer as entity or player, a point as offset and true or false as followHeading, "
       "on the outermost zone only"},
  };
  const auto hint = std::ranges::find(hints, error, &FixHint::error);
  return hint != hints.end() ? &*hint : nullptr;
}

Finding make_error_finding(const Definition& definition, const FixHint& hint) {
  const Json* value = definition.json.find(hint.key);
  const bool is_quoted =
      value != nullptr && has_quoted_number(*value) && hint.key != "shape" && hint.key != "zones";
  return {definition.location, token(hint.error),
          fmt::format("rejected: {} is {}", hint.key, format_value(value)),
          is_quoted ? "remove the quotes, which make a number a string" : hint.fix};
}

/// Returns fields that are valid for every shape except a combo.
Json make_valid_zone() {
  const Json::Array ones{1, 1, 1};
  return Json::Object{{"position", ones},
                      {"radius", 1},
                      {"size", ones},
                      {"points", Json::Array{Json::Array{0, 0}, Json::Array{1, 0}, Json::Array{0, 1}}}};
}

/// Returns the library's first error for `zone` when it is nested in `depth` combos.
std::optional<Error> find_zone_error(Json zone, int depth) {
  for (; depth > 0; --depth) zone = Json::Object{{"shape", "combo"}, {"zones", Json::Array(1, zone)}};
  const Result<Zone> prepared = world::prepare_zone(zone);
  return prepared ? std::nullopt : std::optional(prepared.error());
}

/// Replaces the field `key` with a valid value, or removes it if it is optional.
void substitute_valid_value(Json& zone, std::string_view key) {
  std::erase_if(*zone.get<Json::Object>(), [&](const Json::Member& member) {
    return member.key == key || (key == "minZ" && member.key == "maxZ");
  });
  const Json valid_zone = make_valid_zone();
  if (key == "zones") set_member(zone, key, Json::Array(1, valid_zone));
  if (const Json* value = valid_zone.find(key)) set_member(zone, key, *value);
}

bool is_invalid_vertex(const Json& vertex) {
  const Json polygon = Json::Object{{"shape", "poly"}, {"points", Json::Array(3, vertex)}};
  return find_zone_error(polygon, 0) == Error::invalid_points;
}

/// Refines `finding` for the errors that the field's value alone does not explain.
void add_error_detail(const Json& zone, const FixHint& hint, Finding& finding) {
  const Json* value = zone.find(hint.key);
  const std::span<const Json> items = get_items(value);
  if (hint.error == Error::too_many_points || hint.error == Error::too_many_zones) {
    finding.cause = fmt::format("rejected: {} has {} items", hint.key, items.size());
  } else if (hint.error == Error::zone_nesting_too_deep) {
    finding.cause = "rejected: this combo is nested too deeply";
  } else if (hint.error == Error::degenerate_polygon) {
    finding.cause = "rejected: the points enclose no area, or lobes whose signed areas cancel out";
  } else if (hint.error == Error::invalid_height_range) {
    const Json* max_z = zone.find("maxZ");
    finding.cause += " and maxZ is " + format_value(max_z);
    if (max_z != nullptr && has_quoted_number(*max_z)) finding.fix = "remove the quotes";
  } else if (hint.error == Error::unknown_shape && value->get<std::string>() != nullptr) {
    constexpr auto shapes = transcript::make_name_array("cylinder", "sphere", "box", "poly", "combo");
    finding.fix += support::format_suggestion(*value->get<std::string>(), shapes);
  } else if (hint.error == Error::invalid_points) {
    if (const auto vertex = std::ranges::find_if(items, is_invalid_vertex); vertex != items.end())
      finding.cause = fmt::format("rejected: vertex {} of {} in points is {}", vertex - items.begin() + 1,
                                  items.size(), format_value(&*vertex));
  }
}

void ignore_warning(std::string_view /*warning*/) {}

}  // namespace

std::optional<Definition> check_missing_shape(const Definition& zone, Findings& findings) {
  if (zone.json.find("shape") != nullptr || zone.json.find("radius") != nullptr) return std::nullopt;
  for (const auto& [key, shape] : {std::pair("points", "poly"), {"size", "box"}, {"zones", "combo"}}) {
    if (zone.json.find(key) == nullptr) continue;
    findings.push_back({zone.location, token(world::prepare_zone(zone.json).error()),
                        "rejected: with no shape it is a cylinder, which needs a position and a radius",
                        fmt::format(R"(set "shape" to "{}")", shape)});
    Definition corrected = zone;
    set_member(corrected.json, "shape", shape);
    return corrected;
  }
  return std::nullopt;
}

bool validate_zone_fields(const Definition& zone, int depth, Findings& findings) {
  Json candidate = zone.json;
  if (Json* children = candidate.find("zones"); !get_items(children).empty())
    std::ranges::fill(*children->get<Json::Array>(), make_valid_zone());
  // The library returns only its first error, so each invalid field is replaced in turn.
  while (const std::optional<Error> error = find_zone_error(candidate, depth)) {
    const FixHint* hint = find_zone_hint(*error);
    if (hint == nullptr) {
      findings.push_back({zone.location, token(*error),
                          "rejected: the definition is " + format_value(&zone.json),
                          "give a table of fields"});
      return false;
    }
    add_error_detail(zone.json, *hint, findings.emplace_back(make_error_finding(zone, *hint)));
    if (error == Error::unknown_shape || error == Error::zone_nesting_too_deep) return false;
    substitute_valid_value(candidate, hint->key);
  }
  return true;
}

void validate_zone_id(const Definition& zone, Findings& findings) {
  const Json* id = zone.json.find("id");
  if (id == nullptr && !zone.requires_id) return;
  Json candidate = make_valid_zone();
  if (id != nullptr) set_member(candidate, "id", *id);
  Kernel kernel(ignore_warning);
  or_throw(kernel.roster().join(1));
  if (ZoneService(kernel, 1).create("lint", world::to_watched_zone(candidate))) return;
  findings.push_back(make_error_finding(
      zone, {Error::invalid_id, "id", "give a string of 1 to 64 letters, digits or _:-."}));
}

std::optional<HazardDefinition> validate_hazard(const Definition& hazard, Findings& findings) {
  const HazardKeys keys = get_hazard_keys(hazard.json);
  const auto get_field = [&](std::string_view key) {
    const Json* value = hazard.json.find(key);
    return value != nullptr ? std::optional(*value) : std::nullopt;
  };
  HazardDefinition parsed = world::to_hazard_definition({.inner = get_field(keys.inner),
                                                         .outer = get_field(keys.outer),
                                                         .height = get_field(keys.height),
                                                         .duration = get_field(keys.duration)});
  for (const auto& [key, function] : hazard.functions) {
    if (key == keys.inner) parsed.inner = function;
    if (key == keys.outer) parsed.outer = function;
  }
  // The library returns only its first error, so each field is defined in an otherwise valid hazard.
  const auto validate_field = [&](std::string_view key, const char* fix, const HazardDefinition& candidate,
                                  HazardId id = 0) {
    Kernel kernel(ignore_warning);
    const Result<> result = Hazards(kernel).define(id, candidate);
    if (!result) findings.push_back(make_error_finding(hazard, {result.error(), key, fix}));
  };
  const Json id = get_field(keys.id).value_or(hazard.requires_id ? Json() : Json(0));
  validate_field(keys.id, "give an integer from 0 to 255", {.outer = 1}, world::to_hazard_id(id.integer()));

  const std::size_t previous_count = findings.size();
  const char* radius_fix =
      "give a number, a function of age, or a curve with rate, base, min and max or with keys";
  validate_field(keys.inner, radius_fix, {.inner = parsed.inner, .outer = 1});
  validate_field(keys.outer, radius_fix, {.outer = parsed.outer});
  validate_field(keys.height, "give a number of at least 0", {.outer = 1, .height = parsed.height});
  validate_field(keys.duration, "give a number of seconds, or omit it",
                 {.outer = 1, .duration_seconds = parsed.duration_seconds});
  return findings.size() == previous_count ? std::optional(std::move(parsed)) : std::nullopt;
}

}  // namespace ringfence::lint
