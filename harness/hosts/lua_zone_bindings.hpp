#pragma once

// The library's geometry as Lua functions, for lua/library_zones.lua. They return `nil, token` on an error.

#include <memory>

#include "hosts/lua_json.hpp"
#include "world/conversions.hpp"

namespace ringfence::hosts {

inline constexpr const char* zone_metatable_name = "ringfence zone";

inline int push_error(lua_State* lua, Error error) {
  lua_pushnil(lua);
  push_json(lua, std::string(token(error)));
  return 2;
}

inline Zone* check_zone(lua_State* lua, int index) {
  return static_cast<Zone*>(luaL_checkudata(lua, index, zone_metatable_name));
}

inline int destroy_zone(lua_State* lua) {
  std::destroy_at(check_zone(lua, 1));
  return 0;
}

/// (definition) -> zone, the fields that a prepared zone adds to its definition
inline int prepare_zone(lua_State* lua) {
  lua_settop(lua, 1);
  const Result<Zone> zone = world::prepare_zone(read_json(lua, 1, Json::Object()));
  if (!zone) return push_error(lua, zone.error());

  std::construct_at(static_cast<Zone*>(lua_newuserdatauv(lua, sizeof(Zone), 0)), *zone);
  if (luaL_newmetatable(lua, zone_metatable_name) != 0) {
    lua_pushcfunction(lua, destroy_zone);
    lua_setfield(lua, -2, "__gc");
  }
  lua_setmetatable(lua, -2);
  push_json(lua, Json::Object{
                     {"shape", std::string(name_of(zone->shape()))},
                     {"bounds", world::to_json(zone->bounds())},
                     {"anchorX", zone->anchor().x},
                     {"anchorY", zone->anchor().y},
                     {"anchorZ", zone->anchor().z},
                     {"anchorRotation", zone->rotation_degrees()},
                 });
  return 2;
}

/// (zone, point, options?) -> boolean
inline int zone_contains(lua_State* lua) {
  lua_settop(lua, 3);
  const Result<ZoneQuery> query = world::to_zone_query(
      lua_isnil(lua, 3) ? std::nullopt : std::optional(read_json(lua, 3, Json::Object())));
  if (!query) return push_error(lua, query.error());
  const Answer result =
      check_zone(lua, 1)->contains(world::to_vec3(read_json(lua, 2, Json::Object())), *query);
  if (result.refused()) return push_error(lua, result.error());
  push_json(lua, static_cast<bool>(result));
  return 1;
}

}  // namespace ringfence::hosts
