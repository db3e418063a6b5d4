// Lua is linked in its C++ build, which raises errors as exceptions, so destructors run during unwinding.

#include "hosts/lua_session.hpp"

#include <algorithm>
#include <iostream>

#include "hosts/lua_zone_bindings.hpp"
#include "support/text.hpp"
#include "transcript/json_writer.hpp"

namespace ringfence::hosts {
namespace {

/// Throws the error on top of the stack unless `status`, a result of `lua_pcall`, is `LUA_OK`.
void throw_on_error(lua_State* lua, int status) {
  if (status == LUA_OK) return;
  const char* message = lua_tostring(lua, -1);
  if (status == LUA_ERRMEM) throw LuaMemoryError(message);
  throw support::FatalError(message != nullptr ? message : "an error without a message");
}

int append_to_string(lua_State* /*lua*/, const void* bytes, std::size_t size, void* string) {
  static_cast<std::string*>(string)->append(static_cast<const char*>(bytes), size);
  return 0;
}

// The functions of the scripts' `native` module. Each has the `LuaProgram` as its upvalue.

const Script* find_script(lua_State* lua) {
  const auto& program = *static_cast<const LuaProgram*>(lua_touserdata(lua, lua_upvalueindex(1)));
  const auto found = std::ranges::find(program, check_string(lua, 1), &Script::name);
  return found != program.end() ? &*found : nullptr;
}

int has_script(lua_State* lua) {
  lua_pushboolean(lua, static_cast<int>(find_script(lua) != nullptr));
  return 1;
}

/// (name, globals?) -> chunk, path
int load_script(lua_State* lua) {
  const Script* compiled = find_script(lua);
  luaL_argcheck(lua, compiled != nullptr, 1, "no such script");
  lua_settop(lua, 2);
  if (luaL_loadbufferx(lua, compiled->text.data(), compiled->text.size(), "", "b") != LUA_OK)
    return lua_error(lua);
  if (lua_istable(lua, 2)) {
    lua_pushvalue(lua, 2);
    lua_setupvalue(lua, -2, 1);
  }
  lua_pushstring(lua, compiled->path.c_str());
  return 2;
}

int log_line(lua_State* lua) {
  std::cerr << check_string(lua, 1) << '\n';
  return 0;
}

int write_line(lua_State* lua) {
  std::cout << to_json(read_json(lua, 1, Json::Array())) << '\n';
  return 0;
}

}  // namespace

std::string_view strip_preamble(std::string_view text) {
  text = support::strip_byte_order_mark(text);
  if (text.starts_with('#')) text.remove_prefix(std::min(text.find('\n'), text.size()));
  return text;
}

LuaProgram compile_program(
    std::initializer_list<std::pair<const char*, std::optional<std::filesystem::path>>> user_files) {
  LuaProgram program = get_host_scripts();
  std::erase_if(program, [](const Script& script) { return !script.name.ends_with(".lua"); });
  for (const auto& [role, path] : user_files) {
    if (path) program.push_back(read_script(role, *path));
  }
  const DeterministicLuaState state;
  lua_State* lua = state.get();
  for (Script& script : program) {
    const std::string_view code = strip_preamble(script.text);
    if (luaL_loadbufferx(lua, code.data(), code.size(), ("@" + script.path).c_str(), "t") != LUA_OK)
      throw support::FatalError(support::escape_text(script.path) +
                                " does not compile: " + lua_tostring(lua, -1));
    script.text.clear();
    lua_dump(lua, append_to_string, &script.text, 0);
    lua_pop(lua, 1);
  }
  return program;
}

LuaSession::LuaSession(LuaProgram& program, const char* main_script, const char* entry_point) {
  luaL_openlibs(lua_);
  const std::vector<luaL_Reg> natives{
      {"has_script", has_script},
      {"load_script", load_script},
      {"write_line", write_line},
      {"log_line", log_line},
      {"get_sorted_keys", get_sorted_keys},
      {"get_allocation_index", get_allocation_index},
      {"prepare_zone", prepare_zone},
      {"zone_contains", zone_contains},
      {nullptr, nullptr},
  };
  constexpr std::string_view boot =
      "local native, main = ... "
      "return native.load_script('common/import.lua')(native.load_script, {native = native})(main)";
  luaL_loadbuffer(lua_, boot.data(), boot.size(), "=[host]");
  lua_newtable(lua_);
  lua_pushlightuserdata(lua_, &program);
  luaL_setfuncs(lua_, natives.data(), 1);
  lua_pushstring(lua_, main_script);
  throw_on_error(lua_, lua_pcall(lua_, 2, 1, 0));
  lua_getfield(lua_, entry_points_index, "format_error");
  call(entry_point);
}

void LuaSession::call(const char* entry_point, const Json& argument) {
  lua_settop(lua_, message_handler_index);
  lua_getfield(lua_, entry_points_index, entry_point);
  push_json(lua_, argument);
  throw_on_error(lua_, lua_pcall(lua_, 1, 1, message_handler_index));
}

}  // namespace ringfence::hosts
