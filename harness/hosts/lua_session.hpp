#pragma once

#include <optional>

#include "hosts/deterministic_lua_state.hpp"
#include "hosts/lua_json.hpp"
#include "hosts/scripts.hpp"
#include "support/errors.hpp"

namespace ringfence::hosts {

/// Scripts whose `text` is bytecode.
using LuaProgram = std::vector<Script>;

/// Compiles the host's Lua scripts and `user_files`, a list of roles and optional paths. Throws `FatalError`.
[[nodiscard]] LuaProgram compile_program(
    std::initializer_list<std::pair<const char*, std::optional<std::filesystem::path>>> user_files);

/// Skips what Lua's file loader would: a byte-order mark, and a `#` line up to its newline.
[[nodiscard]] std::string_view strip_preamble(std::string_view text);

/// The state reached its memory limit. Lua calls no message handler then, so the message has no location.
class LuaMemoryError : public support::FatalError {
  using FatalError::FatalError;
};

/// A new interpreter that runs one main script. The script returns a table of entry points, which must
/// include the message handler `format_error`.
class LuaSession {
 public:
  /// Runs `main_script` and calls `entry_point`. `program` must outlive the session. Throws `FatalError`.
  LuaSession(LuaProgram& program, const char* main_script, const char* entry_point);

  /// Calls `entry_point`, whose result stays on top of the stack until the next call. Throws `FatalError`.
  void call(const char* entry_point, const Json& argument = {});

  [[nodiscard]] DeterministicLuaState& get_state() { return state_; }

 private:
  // Indices on Lua's stack.
  static constexpr int entry_points_index = 1;
  static constexpr int message_handler_index = 2;

  DeterministicLuaState state_;
  lua_State* lua_ = state_.get();
};

}  // namespace ringfence::hosts
