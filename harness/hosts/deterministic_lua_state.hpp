#pragma once

// Supports lua/key_order.lua with an order of table keys that is the same on every run.

#include <cstddef>
#include <cstdint>
#include <lua.hpp>
#include <utility>

namespace ringfence::hosts {

/// A Lua state that numbers its objects in allocation order, and limits its memory to 1 GiB.
class DeterministicLuaState {
 public:
  DeterministicLuaState();
  ~DeterministicLuaState();
  DeterministicLuaState(const DeterministicLuaState&) = delete;
  DeterministicLuaState& operator=(const DeterministicLuaState&) = delete;

  [[nodiscard]] lua_State* get() const { return lua_; }
  /// Returns the newest table's tag for the caller to set, or null if none was created since the last call.
  [[nodiscard]] std::int64_t* pop_new_table_tag() { return std::exchange(new_table_tag_, nullptr); }

 private:
  static void* allocate(void* state, void* block, std::size_t old_size, std::size_t size);

  std::int64_t object_count_ = 0;
  std::size_t used_bytes_ = 0;
  std::int64_t* new_table_tag_ = nullptr;
  lua_State* lua_;
};

/// Returns the tag of the table at stack index `index`, or 0 if it was never set.
[[nodiscard]] std::int64_t get_table_tag(lua_State* lua, int index);

/// Lua function: (object) -> a number that is larger for an object that was allocated later.
int get_allocation_index(lua_State* lua);
/// Lua function: (table, key?) -> the sorted list of its keys, or of those after `key`.
int get_sorted_keys(lua_State* lua);

}  // namespace ringfence::hosts
