#include "hosts/lua_table_copier.hpp"

#include <algorithm>
#include <limits>

#include "hosts/lua_json.hpp"

namespace ringfence::hosts {
namespace {

constexpr std::size_t max_entry_count = 5'000'000;
constexpr int max_prototype_depth = 8;

/// Truncates a string, since Lua shares one long string among any number of references and a copy does not.
Json read_scalar(lua_State* lua, int index) {
  constexpr std::size_t max_string_bytes = 200;
  if (lua_type(lua, index) != LUA_TSTRING) return read_json(lua, index, {});
  return std::string(check_string(lua, index).substr(0, max_string_bytes));
}

/// Numeric keys sort before string keys.
std::pair<double, std::string_view> get_sort_key(const Table::Entry& entry) {
  const auto* number = entry.key.get<double>();
  return {number != nullptr ? *number : std::numeric_limits<double>::infinity(), entry.get_name()};
}

/// Replaces the table on top of the stack with its `__index`, if any. Returns whether that is a table.
bool replace_with_prototype(lua_State* lua) {
  const int type = luaL_getmetafield(lua, -1, "__index");
  if (type != LUA_TNIL) lua_replace(lua, -2);
  return type == LUA_TTABLE;
}

}  // namespace

const Table& LuaTableCopier::copy(lua_State* lua) {
  lua_newtable(lua);
  queue_index_ = lua_gettop(lua);
  lua_pushvalue(lua, -2);
  const Table& root = get_or_enqueue(lua);
  for (lua_Integer index = 1; lua_rawgeti(lua, queue_index_, index) != LUA_TNIL; ++index) {
    copy_entries(lua, get_or_enqueue(lua));
    lua_settop(lua, queue_index_);
  }
  lua_settop(lua, queue_index_ - 1);
  return root;
}

Table& LuaTableCopier::get_or_enqueue(lua_State* lua) {
  const auto [found, is_new] = tables_.try_emplace(lua_topointer(lua, -1));
  if (is_new) {
    hooks_.on_new_table(found->second);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, queue_index_, static_cast<lua_Integer>(lua_rawlen(lua, queue_index_)) + 1);
  }
  return found->second;
}

void LuaTableCopier::copy_entries(lua_State* lua, Table& table) {
  merge_entries(lua, table);
  for (int depth = 0; depth < max_prototype_depth && replace_with_prototype(lua); ++depth) {
    get_or_enqueue(lua).is_prototype = true;
    merge_entries(lua, table);
  }
  std::int64_t index = 0;
  table.is_list =
      !table.entries.empty() && std::ranges::all_of(table.entries, [&](const Table::Entry& entry) {
        return entry.key.integer() == ++index;
      });
}

/// Adds the entries of the top of the stack whose keys `table` lacks, and sorts `table.entries`.
void LuaTableCopier::merge_entries(lua_State* lua, Table& table) {
  const auto existing_count = std::ssize(table.entries);
  for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
    if (lua_isstring(lua, -2) == 0) continue;
    if (++entry_count_ > max_entry_count) luaL_error(lua, "the tables have more than 5 million values");
    Table::Entry entry{read_scalar(lua, -2), Json()};
    if (std::ranges::binary_search(table.entries.begin(), table.entries.begin() + existing_count,
                                   get_sort_key(entry), {}, get_sort_key))
      continue;
    if (lua_istable(lua, -1)) {
      entry.value = &get_or_enqueue(lua);
    } else if (lua_isfunction(lua, -1)) {
      entry.value = hooks_.wrap_function();
    } else {
      entry.value = read_scalar(lua, -1);
    }
    table.entries.push_back(std::move(entry));
  }
  std::ranges::sort(table.entries, {}, get_sort_key);
}

}  // namespace ringfence::hosts
