#include "lint/table_classifier.hpp"

#include <algorithm>
#include <ranges>

#include "support/suggestions.hpp"
#include "transcript/definition_keys.hpp"

namespace ringfence::lint {
namespace {

using transcript::make_name_array;

/// The first keys occur almost only in zones. The geometry keys also occur in other tables.
constexpr auto distinctive_zone_keys =
    make_name_array("enterEvent", "exitEvent", "hysteresis", "maxHeight", "minZ", "maxZ");
constexpr auto geometry_keys =
    make_name_array("position", "radius", "size", "points", "coords", "center", "vertices");

bool ends_with_ignoring_case(std::string_view name, std::string_view suffix) {
  return name.size() >= suffix.size() &&
         support::equal_ignoring_case(name.substr(name.size() - suffix.size()), suffix);
}

auto get_subtables(const Table& table) {
  return table.entries | std::views::filter(&Table::Entry::get_table) |
         std::views::transform([](const Table::Entry& entry) -> const Table& { return *entry.get_table(); });
}

/// Returns null if `table` lacks `key`.
const Table::Entry* find_entry(const Table& table, std::string_view key) {
  if (table.is_list) return nullptr;
  const auto search = [&]() -> const Table::Entry* {
    const auto found = std::ranges::find_if(table.entries, [&](const Table::Entry& entry) {
      return support::equal_ignoring_case(entry.get_name(), key);
    });
    return found != table.entries.end() ? &*found : nullptr;
  };
  constexpr std::size_t max_uncached_size = 32;
  if (table.entries.size() <= max_uncached_size) return search();
  const auto [cached, is_new] = table.lookup_cache.try_emplace(std::string(key));
  if (is_new) cached->second = search();
  return cached->second;
}

bool has_any_key(const Table& table, transcript::Keys keys) {
  return std::ranges::any_of(keys, [&](std::string_view key) { return find_entry(table, key) != nullptr; });
}

const Table* find_table(const Table& table, std::string_view key) {
  const Table::Entry* entry = find_entry(table, key);
  return entry != nullptr ? entry->get_table() : nullptr;
}

const std::string* find_string(const Table& table, std::string_view key) {
  const Table::Entry* entry = find_entry(table, key);
  const Json* value = entry != nullptr ? std::get_if<Json>(&entry->value) : nullptr;
  return value != nullptr ? value->get<std::string>() : nullptr;
}

bool has_3d_point(const Table& table, std::string_view key) {
  const Table* point = find_table(table, key);
  return point != nullptr &&
         (point->is_list ? point->entries.size() == 3 : find_entry(*point, "z") != nullptr);
}

bool has_zone_keys(const Table& table) {
  const bool has_geometry = has_any_key(table, geometry_keys);
  if (const std::string* shape = find_string(table, "shape")) {
    if (shape_named(*shape) != Shape::unknown) return true;
    if (has_any_key(table, make_name_array("position", "radius", "points", "zones"))) return true;
  }
  if (has_any_key(table, distinctive_zone_keys) && (has_geometry || has_id(table))) return true;
  if (find_table(table, "points") != nullptr && has_any_key(table, make_name_array("thickness", "id")))
    return true;
  return (has_any_key(table, make_name_array("position")) && has_any_key(table, make_name_array("radius"))) ||
         (has_3d_point(table, "position") && has_3d_point(table, "size"));
}

bool has_hazard_keys(const Table& table) {
  return std::ranges::any_of(make_name_array("outer", "inner"), [&](std::string_view key) {
    const Table::Entry* radius = find_entry(table, key);
    if (radius == nullptr) return false;
    if (radius->get_table() != nullptr) return has_any_key(*radius->get_table(), transcript::curve_keys);
    const Json* value = std::get_if<Json>(&radius->value);
    return value == nullptr || value->number() || has_quoted_number(*value);
  });
}

/// Whether `zone` is a zone even though it has `inner` or `outer`. A game may add a position, a shape or an
/// extent to a hazard, but rarely two of them.
bool has_strong_zone_keys(const Table& zone) {
  const std::string* shape = find_string(zone, "shape");
  const std::array indicators{shape != nullptr && shape_named(*shape) != Shape::unknown,
                              has_any_key(zone, make_name_array("position", "coords", "center")),
                              has_any_key(zone, make_name_array("radius", "size"))};
  return std::ranges::count(indicators, true) > 1 ||
         has_any_key(zone, make_name_array("points", "zones", "enterEvent", "exitEvent", "hysteresis"));
}

/// Returns the kind that the keys of `table` imply in any context.
std::optional<DefinitionKind> classify_by_keys(const Table& table) {
  const bool is_zone = has_zone_keys(table);
  if (has_hazard_keys(table) && !(is_zone && has_strong_zone_keys(table))) return DefinitionKind::hazard;
  return is_zone ? std::optional(DefinitionKind::zone) : std::nullopt;
}

/// Whether `table` has enough keys to be a `kind`, given that its context suggests that kind.
bool is_plausible(DefinitionKind kind, const Table& table) {
  if (kind == DefinitionKind::hazard)
    return has_any_key(
        table, make_name_array("id", "outer", "inner", "height", "duration", "radius", "outerRadius"));
  // A table that contains a definition is a wrapper, not a zone.
  return std::ranges::none_of(get_subtables(table),
                              [](const Table& subtable) { return classify_by_keys(subtable).has_value(); }) &&
         (has_any_key(table, geometry_keys) || has_any_key(table, distinctive_zone_keys) ||
          has_any_key(table, make_name_array("shape", "id")));
}

}  // namespace

std::optional<DefinitionKind> classify_table(const Table& table, std::optional<DefinitionKind> likely_kind) {
  if (table.is_stub) return std::nullopt;
  if (const std::optional<DefinitionKind> kind = classify_by_keys(table)) return kind;
  return likely_kind && is_plausible(*likely_kind, table) ? likely_kind : std::nullopt;
}

std::optional<DefinitionKind> classify_entries(const Table& table, std::string_view name) {
  std::array<std::size_t, 2> counts{};
  std::size_t table_count = 0;
  for (const Table& subtable : get_subtables(table)) {
    ++table_count;
    if (const std::optional<DefinitionKind> kind = classify_by_keys(subtable))
      ++counts.at(static_cast<std::size_t>(*kind));
  }
  const DefinitionKind majority_kind = counts[0] >= counts[1] ? DefinitionKind::zone : DefinitionKind::hazard;
  // A list is homogeneous, so one classified item decides. Named entries need a majority, since they may be
  // the parts of one object, such as a shop's zone and its clerk.
  if (std::ranges::max(counts) > (table.is_list ? 0 : table_count / 2)) return majority_kind;
  if (ends_with_ignoring_case(name, "zones")) return DefinitionKind::zone;
  return ends_with_ignoring_case(name, "hazards") ? std::optional(DefinitionKind::hazard) : std::nullopt;
}

std::optional<DefinitionKind> classify_file_entries(const Table& list) {
  if (const std::optional<DefinitionKind> kind = classify_entries(list, "")) return kind;
  const bool has_id_and_geometry = std::ranges::any_of(get_subtables(list), [](const Table& item) {
    return has_id(item) && has_any_key(item, geometry_keys);
  });
  return has_id_and_geometry ? std::optional(DefinitionKind::zone) : std::nullopt;
}

bool has_id(const Table& table) { return find_entry(table, "id") != nullptr; }

bool has_definition_with_id(const Table& list) {
  return std::ranges::any_of(get_subtables(list),
                             [](const Table& item) { return has_id(item) && classify_by_keys(item); });
}

}  // namespace ringfence::lint
