#include "hosts/deterministic_lua_state.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>
#include <tuple>
#include <vector>

#include "hosts/lua_json.hpp"

namespace ringfence::hosts {
namespace {

constexpr std::size_t max_bytes = std::size_t{1} << 30;

/// Precedes each block that Lua allocates.
struct alignas(std::max_align_t) BlockHeader {
  std::int64_t allocation_index;
  std::int64_t tag;
};

/// A C function without upvalues is only a code address, so it has no block and no header.
bool is_light_c_function(lua_State* lua, int index) {
  if (lua_iscfunction(lua, index) == 0) return false;
  if (lua_getupvalue(lua, index, 1) == nullptr) return true;
  lua_pop(lua, 1);
  return false;
}

std::int64_t read_allocation_index(lua_State* lua, int index) {
  const void* block = nullptr;
  if (is_light_c_function(lua, index)) {
    // The Lua library's base address varies between runs, but offsets within it do not.
    return reinterpret_cast<std::intptr_t>(lua_tocfunction(lua, index)) -
           reinterpret_cast<std::intptr_t>(&lua_error);
  }
  if (lua_isthread(lua, index)) block = lua_getextraspace(lua_tothread(lua, index));
  if (lua_istable(lua, index) || lua_isfunction(lua, index)) block = lua_topointer(lua, index);
  return block != nullptr ? (static_cast<const BlockHeader*>(block) - 1)->allocation_index : 0;
}

/// The Lua type, followed by the fields that order two values of that type.
using SortKey = std::tuple<int, double, std::int64_t, std::string_view>;

SortKey make_sort_key(lua_State* lua, int index) {
  const int type = lua_type(lua, index);
  if (type == LUA_TBOOLEAN) return {type, 0, lua_toboolean(lua, index), ""};
  if (type == LUA_TNUMBER) return {type, lua_tonumber(lua, index), lua_tointeger(lua, index), ""};
  if (type == LUA_TSTRING) return {type, 0, 0, check_string(lua, index)};
  return {type, 0, read_allocation_index(lua, index), ""};
}

}  // namespace

DeterministicLuaState::DeterministicLuaState() : lua_(lua_newstate(allocate, this)) {
  if (lua_ == nullptr) throw std::bad_alloc();
}

DeterministicLuaState::~DeterministicLuaState() { lua_close(lua_); }

void* DeterministicLuaState::allocate(void* state, void* block, std::size_t old_size, std::size_t size) {
  auto& self = *static_cast<DeterministicLuaState*>(state);
  BlockHeader* old_header = block != nullptr ? static_cast<BlockHeader*>(block) - 1 : nullptr;
  const std::size_t other_bytes = self.used_bytes_ - (old_header != nullptr ? old_size : 0);
  if (size == 0) {
    if (old_header != nullptr && self.new_table_tag_ == &old_header->tag) self.new_table_tag_ = nullptr;
    std::free(old_header);
    self.used_bytes_ = other_bytes;
    return nullptr;
  }
  if (size > max_bytes - other_bytes) return nullptr;
  auto* header = static_cast<BlockHeader*>(std::realloc(old_header, sizeof(BlockHeader) + size));
  if (header == nullptr) return nullptr;
  self.used_bytes_ = other_bytes + size;
  // For a new object, `old_size` is its type. Other blocks are not numbered, since their count varies by run.
  const bool is_object = old_size == LUA_TTABLE || old_size == LUA_TFUNCTION || old_size == LUA_TTHREAD;
  *header = {.allocation_index = block == nullptr && is_object ? ++self.object_count_ : 0, .tag = 0};
  if (block == nullptr && old_size == LUA_TTABLE) self.new_table_tag_ = &header->tag;
  return header + 1;
}

std::int64_t get_table_tag(lua_State* lua, int index) {
  return (static_cast<const BlockHeader*>(lua_topointer(lua, index)) - 1)->tag;
}

int get_allocation_index(lua_State* lua) {
  lua_pushinteger(lua, read_allocation_index(lua, 1));
  return 1;
}

int get_sorted_keys(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 2);
  const SortKey start = make_sort_key(lua, 2);  // Nil sorts before any key.

  constexpr int unsorted_list = 3;  // The stack index of the next table.
  lua_newtable(lua);
  std::vector<std::pair<SortKey, lua_Integer>> keys;
  for (lua_pushnil(lua); lua_next(lua, 1) != 0;) {
    lua_pop(lua, 1);
    const SortKey sort_key = make_sort_key(lua, lua_gettop(lua));
    if (sort_key <= start) continue;
    keys.emplace_back(sort_key, std::ssize(keys) + 1);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, unsorted_list, std::ssize(keys));
  }
  std::ranges::sort(keys);

  lua_createtable(lua, static_cast<int>(keys.size()), 1);
  lua_Integer count = 0;
  for (const auto& [sort_key, unsorted_index] : keys) {
    lua_rawgeti(lua, unsorted_list, unsorted_index);
    lua_rawseti(lua, -2, ++count);
  }
  return 1;
}

}  // namespace ringfence::hosts
