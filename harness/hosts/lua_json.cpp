#include "hosts/lua_json.hpp"

#include <algorithm>

#include "transcript/limits.hpp"

namespace ringfence::hosts {
namespace {

/// The Lua stack slots needed for each level of table nesting.
constexpr int slots_per_level = 3;

/// Converts the value on top of the stack.
Json read_top_value(lua_State* lua, const Json& empty_table, std::size_t depth) {
  const int type = lua_type(lua, -1);
  if (type == LUA_TNIL) return {};
  if (type == LUA_TBOOLEAN) return lua_toboolean(lua, -1) != 0;
  if (type == LUA_TNUMBER) return lua_tonumber(lua, -1);
  if (type == LUA_TSTRING) return std::string(check_string(lua, -1));
  if (type != LUA_TTABLE) return std::string("a ") + lua_typename(lua, type);

  if (depth > transcript::max_depth) luaL_error(lua, "a table contains itself, or is nested too deeply");
  luaL_checkstack(lua, slots_per_level, nullptr);
  if (Json::Array items(lua_rawlen(lua, -1)); !items.empty()) {
    lua_Integer index = 0;
    for (Json& item : items) {
      lua_rawgeti(lua, -1, ++index);
      item = read_top_value(lua, empty_table, depth + 1);
      lua_pop(lua, 1);
    }
    return items;
  }
  Json::Object members;
  for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
    Json value = read_top_value(lua, empty_table, depth + 1);
    if (lua_type(lua, -2) == LUA_TSTRING)
      members.push_back({std::string(check_string(lua, -2)), std::move(value)});
  }
  if (members.empty()) return empty_table;
  std::ranges::sort(members, {}, &Json::Member::key);
  return members;
}

}  // namespace

void push_json(lua_State* lua, const Json& json) {
  luaL_checkstack(lua, slots_per_level, nullptr);
  if (const auto* number = json.get<double>()) {
    lua_pushnumber(lua, *number);
  } else if (const auto* text = json.get<std::string>()) {
    lua_pushlstring(lua, text->data(), text->size());
  } else if (const auto* items = json.get<Json::Array>()) {
    lua_createtable(lua, static_cast<int>(items->size()), 0);
    lua_Integer index = 0;
    for (const Json& item : *items) {
      push_json(lua, item);
      lua_rawseti(lua, -2, ++index);
    }
  } else if (const auto* members = json.get<Json::Object>()) {
    lua_createtable(lua, 0, static_cast<int>(members->size()));
    for (const auto& [key, value] : *members) {
      lua_pushlstring(lua, key.data(), key.size());
      push_json(lua, value);
      lua_rawset(lua, -3);
    }
  } else {
    lua_pushboolean(lua, static_cast<int>(json.get<bool>() != nullptr && *json.get<bool>()));
  }
}

Json read_json(lua_State* lua, int index, const Json& empty_table) {
  lua_pushvalue(lua, index);
  Json json = read_top_value(lua, empty_table, 0);
  lua_pop(lua, 1);
  return json;
}

std::string_view check_string(lua_State* lua, int index) {
  std::size_t size = 0;
  const char* text = luaL_checklstring(lua, index, &size);
  return {text, size};
}

}  // namespace ringfence::hosts
