#pragma once

#include <map>

#include "hosts/config_table.hpp"
#include "lint/lint.hpp"
#include "world/conversions.hpp"

namespace ringfence::lint {

using hosts::Table;
using transcript::Json;
using world::get_items;

/// In `Definition::json`, these replace a function, and a table that the library does not read.
inline constexpr const char* function_placeholder = "a function";
inline constexpr const char* table_placeholder = "a table";

enum class DefinitionKind : std::uint8_t { zone, hazard };

/// An unvalidated zone or hazard definition from a Lua file, a JSON file or a transcript.
struct Definition {
  DefinitionKind kind = DefinitionKind::zone;
  SourceLocation location{};
  Json json{};
  /// The items of `zones`. In a child's `json`, the items of `zones` are null.
  std::vector<Definition> children{};
  /// The fields that are Lua functions, by key.
  std::map<std::string, Table::Function, std::less<>> functions{};
  /// Whether a missing id is an error. If not, the game may supply the id at run time.
  bool requires_id = false;
  /// Whether it is a swept hazard or a zone with crossings, neither of which can miss a fast player.
  bool is_continuous = false;
  /// Whether it counts toward the budgets and must have a unique id. The inline zone of an op does not.
  bool is_in_set = true;
  /// In a transcript, only an op makes a definition continuous, and the curve `{}` is a recorded function.
  bool is_in_transcript = false;
};

/// Returns the children of the combo `zone`. `source` is the table that `zone` was converted from, if any.
[[nodiscard]] std::vector<Definition> make_children(const Json& zone, const SourceLocation& location,
                                                    const Table* source = nullptr);

/// The keys of a hazard's fields.
struct HazardKeys {
  std::string_view id, inner, outer, height, duration;
};
/// Returns the spelling that `hazard` uses: Roblox's (`Outer`) or a transcript's (`outer`).
[[nodiscard]] HazardKeys get_hazard_keys(const Json& hazard);

/// Returns `path` followed by `.key` or `[key]`.
[[nodiscard]] std::string append_key(const std::string& path, const Json& key);
/// Returns `value` as JSON text truncated to 80 bytes, or "missing" if it is null.
[[nodiscard]] std::string format_value(const Json* value);
/// Whether `value` is or contains a string such as "5".
[[nodiscard]] bool has_quoted_number(const Json& value);
/// Adds or replaces the member `key`. `object` must be an object.
void set_member(Json& object, std::string_view key, Json value);

}  // namespace ringfence::lint
