#include "lint/ignored_keys.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "support/suggestions.hpp"
#include "support/text.hpp"
#include "transcript/definition_keys.hpp"

namespace ringfence::lint {
namespace {

using transcript::Keys;

/// `keys` have no effect on `shapes`; both are space-separated lists. Many come from PolyZone or ox_lib.
struct IgnoredKey {
  std::string_view keys;
  std::string_view shapes;
  std::string_view fix;
  /// If the zone also has this key, the entry does not apply.
  std::string_view exempting_key{};
};

constexpr auto ignored_keys = std::to_array<IgnoredKey>({
    {"heading yaw angle", "box", R"(rename it to "rotation")"},
    {"heading", "poly", "rotate the points instead"},
    {"minZ maxZ thickness", "box",
     "put the middle of the height range in position.z, and its length in size.z"},
    {"minZ maxZ thickness", "cylinder",
     R"(put the middle of the height range in position.z, and half its length in "maxHeight")"},
    {"minZ maxZ", "sphere", "remove it, or make the shape a cylinder"},
    {"minZ maxZ maxHeight radius size points", "combo", "move it into the children"},
    {"thickness height maxHeight", "poly", R"(give the height range as "minZ" and "maxZ")"},
    {"length width height maxHeight", "box",
     R"(give the full lengths of the sides in "size", as x, y and z)"},
    {"height", "cylinder", R"(give half of it as "maxHeight")"},
    {"useZ", "cylinder", R"(remove it, or set "shape" to "sphere")"},
    {"radius", "box poly", R"(remove it, or set "shape" to "cylinder" or "sphere")"},
    {"size", "cylinder sphere poly", R"(remove it, or set "shape" to "box")"},
    {"points", "cylinder sphere box", R"(remove it, or set "shape" to "poly")"},
    {"zones", "cylinder sphere box poly", R"(remove it, or set "shape" to "combo")"},
    {"rotation", "poly", "rotate the points instead: on a polygon it only declares their current orientation",
     "attach"},
    {"rotation", "combo", "rotate each child"},
    {"coords center centre pos loc", "cylinder sphere box", R"(rename it to "position")", "position"},
    {"vertices", "poly", R"(rename it to "points")", "points"},
    {"grace", "cylinder sphere box poly combo",
     R"(pass it in a query's options, or set "hysteresis" for exits)"},
});

/// Whether the space-separated list `names` contains `name`, ignoring case.
bool contains_name(std::string_view names, std::string_view name) {
  return std::ranges::any_of(std::views::split(names, ' '), [&](const auto& item) {
    return support::equal_ignoring_case({item.begin(), item.end()}, name);
  });
}

/// Ignores case and separators (`min_z` for `minZ`). In a long `name`, also allows one wrong, missing, extra
/// or transposed character.
bool is_misspelling(std::string key, std::string_view name) {
  constexpr std::size_t min_fuzzy_length = 6;
  std::erase_if(key, [](char character) { return character == '_' || character == '-' || character == ' '; });
  if (support::equal_ignoring_case(key, name)) return true;
  return name.size() >= min_fuzzy_length && key.size() + 1 >= name.size() && key.size() <= name.size() + 1 &&
         support::equal_ignoring_case(key.substr(0, 1), name.substr(0, 1)) &&
         support::compute_indel_distance(key, name) <= 2;
}

class KeyChecker {
 public:
  KeyChecker(const SourceLocation& location, Findings& findings) : location_(location), findings_(findings) {}

  void report(std::string cause, std::string_view fix) {
    findings_.push_back({location_, check::ignored_key, std::move(cause), std::string(fix)});
  }

  /// `context` continues the sentence "the key K is ignored".
  void report_key(std::string_view key, std::string_view context, std::string_view fix) {
    report(fmt::format("the key {} is ignored{}", support::quote_string(key), context), fix);
  }

  /// Reports `key` if it misspells one of `known_keys`. `parent_key` is the key of `object`, if any.
  void check_spelling(const Json& object, const std::string& key, Keys known_keys,
                      std::string_view parent_key = "") {
    if (std::ranges::count(known_keys, key) > 0) return;
    const auto intended_key = std::ranges::find_if(known_keys, [&](std::string_view name) {
      return object.find(name) == nullptr ? is_misspelling(key, name)
                                          : name != "id" && support::equal_ignoring_case(key, name);
    });
    if (intended_key == known_keys.end()) return;
    report_key(key, parent_key.empty() ? "" : " in " + support::quote_string(parent_key),
               fmt::format(R"(rename it to "{}")", *intended_key));
  }

  /// In a list, only the first item is checked, since the others normally have the same keys.
  void check_nested_spelling(std::string_view key, const Json& value, Keys known_keys) {
    const Json& object = get_items(&value).empty() ? value : get_items(&value).front();
    if (const auto* members = object.get<Json::Object>()) {
      for (const Json::Member& member : *members) check_spelling(object, member.key, known_keys, key);
    }
  }

  /// Returns whether `member` is one of the `ignored_keys` of `shape`, and reports it if its value matters.
  bool check_unused_by_shape(const Json& zone, const Json::Member& member, std::string_view shape) {
    const auto* const entry = std::ranges::find_if(ignored_keys, [&](const IgnoredKey& item) {
      return contains_name(item.shapes, shape) && contains_name(item.keys, member.key) &&
             (item.exempting_key.empty() || zone.find(item.exempting_key) == nullptr);
    });
    if (entry == ignored_keys.end()) return false;
    const bool is_default_value = (member.key == "rotation" && member.value.number() == 0.0) ||
                                  (member.value.get<bool>() != nullptr && !*member.value.get<bool>());
    if (!is_default_value) report_key(member.key, fmt::format(" on a {}", shape), entry->fix);
    return true;
  }

  /// Checks `enterEvent`, `exitEvent` and `hysteresis`, which the zone service reads from the outermost zone.
  void check_service_key(const Json::Member& member, bool is_child) {
    const auto& [key, value] = member;
    const bool is_event = key == "enterEvent" || key == "exitEvent";
    if (!is_event && key != "hysteresis") return;
    const auto* text = value.get<std::string>();
    if (is_child) {
      report_key(key, " on a combo's child", "move it to the outermost combo");
    } else if (is_event && (text == nullptr || text->empty() || *text == function_placeholder ||
                            *text == table_placeholder)) {
      report(fmt::format("{} is {}, so it never fires", key, format_value(&value)),
             "give the name of an event");
    } else if (!is_event && (!value.number() || std::isnan(*value.number()))) {
      report(fmt::format("{} is {}, which is not a number and is ignored", key, format_value(&value)),
             has_quoted_number(value) ? "remove the quotes" : "give a number");
    }
  }

 private:
  const SourceLocation& location_;
  Findings& findings_;
};

}  // namespace

void check_zone_keys(const Definition& zone, Shape shape, bool is_child, Findings& findings) {
  KeyChecker checker(zone.location, findings);
  for (const Json::Member& member : *zone.json.get<Json::Object>()) {
    const auto& [key, value] = member;
    if (checker.check_unused_by_shape(zone.json, member, shape != Shape::unknown ? name_of(shape) : "?"))
      continue;
    checker.check_spelling(zone.json, key, transcript::zone_keys);
    checker.check_service_key(member, is_child);
    if (key != "zones") checker.check_nested_spelling(key, value, transcript::get_nested_keys(key));

    const Shape named_shape =
        value.get<std::string>() != nullptr ? shape_named(*value.get<std::string>()) : Shape::unknown;
    if (contains_name("type kind", key) && zone.json.find("shape") == nullptr &&
        named_shape != Shape::unknown && named_shape != Shape::cylinder)
      checker.report_key(key, ", so this is a cylinder", R"(rename it to "shape")");
    if (contains_name("offset followHeading", key) && zone.json.find("attach") != nullptr)
      checker.report_key(key, " here", R"(move it into "attach")");
    if (key == "crossings" && zone.is_in_transcript)
      checker.report_key(key, " in a transcript", "follow the create with a zone.crossings op");
  }
}

void check_hazard_keys(const Definition& hazard, Findings& findings) {
  KeyChecker checker(hazard.location, findings);
  const HazardKeys known_keys = get_hazard_keys(hazard.json);
  const std::array<std::pair<std::string_view, std::string_view>, 4> synonyms{
      {{"innerRadius minRadius", known_keys.inner},
       {"radius outerRadius maxRadius", known_keys.outer},
       {"maxHeight", known_keys.height},
       {"lifetime", known_keys.duration}}};
  for (const auto& [key, value] : *hazard.json.get<Json::Object>()) {
    checker.check_spelling(
        hazard.json, key,
        std::array{known_keys.inner, known_keys.outer, known_keys.height, known_keys.duration});
    for (const auto& [names, intended_key] : synonyms) {
      if (contains_name(names, key) && hazard.json.find(intended_key) == nullptr)
        checker.report_key(key, "", fmt::format(R"(rename it to "{}")", intended_key));
    }
  }
}

}  // namespace ringfence::lint
