#pragma once

#include <lua.hpp>
#include <unordered_map>

#include "hosts/config_table.hpp"

namespace ringfence::hosts {

/// Copies Lua tables into `Table`s, which it owns. A table with several references is copied once.
class LuaTableCopier {
 public:
  struct Hooks {
    /// Receives the still empty copy of the table on top of the stack.
    std::function<void(Table&)> on_new_table;
    /// Wraps the function on top of the stack.
    std::function<Table::Function()> wrap_function;
  };

  explicit LuaTableCopier(Hooks hooks) : hooks_(std::move(hooks)) {}

  /// Copies the table on top of the stack and all tables reachable from it, without running Lua code. Raises
  /// a Lua error above 5 million entries in total.
  const Table& copy(lua_State* lua);

 private:
  Table& get_or_enqueue(lua_State* lua);
  void copy_entries(lua_State* lua, Table& table);
  void merge_entries(lua_State* lua, Table& table);

  Hooks hooks_;
  /// By Lua address. Never iterated, since the order varies between runs.
  std::unordered_map<const void*, Table> tables_;
  /// The stack index of the list of tables whose entries are still to be copied.
  int queue_index_ = 0;
  std::size_t entry_count_ = 0;
};

}  // namespace ringfence::hosts
