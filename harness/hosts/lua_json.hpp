#pragma once

#include <lua.hpp>
#include <string_view>

#include "transcript/json.hpp"

namespace ringfence::hosts {

using transcript::Json;

/// Pushes `json`. Every number becomes a float. A table cannot contain nil, so null becomes false.
void push_json(lua_State* lua, const Json& json);

/// Converts the value at stack index `index`. A table with an element 1 becomes an array, and an empty table
/// becomes `empty_table`. Raises a Lua error if a table is cyclic or nested too deeply.
[[nodiscard]] Json read_json(lua_State* lua, int index, const Json& empty_table);

/// Returns the string at stack index `index`. Raises a Lua error if the value is not a string or a number.
[[nodiscard]] std::string_view check_string(lua_State* lua, int index);

}  // namespace ringfence::hosts
