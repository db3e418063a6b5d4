#include "hosts/lua_config.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hosts/lua_session.hpp"
#include "hosts/lua_table_copier.hpp"
#include "hosts/watchdog.hpp"
#include "support/text.hpp"

namespace ringfence::hosts {

class LuaConfig::Impl {
 public:
  explicit Impl(const LuaConfigOptions& options)
      : files_(options.files.begin(), options.files.end()),
        timeout_message_(
            fmt::format("still running after {} s; --timeout allows more", options.timeout_seconds)),
        watchdog_(options.timeout_seconds, file_list_ + ": " + timeout_message_),
        program_(compile_program({{"prelude", options.prelude}})) {
    *static_cast<Impl**>(lua_getextraspace(lua_)) = this;
  }

  ~Impl() {
    const Watchdog::TimedScope timed(watchdog_);  // Closing the state runs the user's finalizers.
    session_.reset();
  }

  void load() {
    Json::Array sources;
    for (const std::string& file : files_) {
      const std::string text(strip_preamble(read_script("config", file).text));
      sources.emplace_back(Json::Object{{"path", file}, {"text", text}});
    }
    try {
      const Watchdog::TimedScope timed(watchdog_);
      lua_sethook(lua_, on_instruction, LUA_MASKCOUNT, 1);
      session_->call("load_configs", std::move(sources));
    } catch (const LuaMemoryError&) {
      throw support::FatalError(file_list_ + ": the Lua code needs more than 1 GiB of memory");
    }
    if (watchdog_.has_expired()) throw support::FatalError(file_list_ + ": " + timeout_message_);
    // During the copy, no finalizer may modify a table and no address may be reused.
    lua_gc(lua_, LUA_GCSTOP);
    lua_pushcfunction(lua_, copy_roots);
    lua_insert(lua_, -2);
    if (lua_pcall(lua_, 1, 0, 0) != LUA_OK)
      throw support::FatalError(file_list_ + ": " + lua_tostring(lua_, -1));
    lua_gc(lua_, LUA_GCRESTART);
  }

  std::vector<RootTable> roots;

 private:
  /// A table's tag is its file's index in `files_` times this, plus its line number.
  static constexpr std::int64_t lines_per_file = std::int64_t{1} << 32;

  static Impl& get_instance(lua_State* lua) { return **static_cast<Impl**>(lua_getextraspace(lua)); }

  /// The debug hook. It enforces the timeout, and tags a table that the previous instruction created with the
  /// current line: that of its first field. The creating instruction has the line of the token before `{`.
  static void on_instruction(lua_State* lua, lua_Debug* frame) {
    Impl& self = get_instance(lua);
    std::int64_t* tag = self.session_->get_state().pop_new_table_tag();
    if (tag == nullptr && !self.watchdog_.has_expired()) return;
    lua_getinfo(lua, "Sl", frame);
    const std::string_view source(frame->source, frame->srclen);
    if (source.starts_with("@[host]")) return;
    if (self.watchdog_.has_expired()) {
      // Raised again at every later instruction, so that `pcall` cannot suppress it.
      self.timeout_location_ = fmt::format("{}:{}", frame->short_src, frame->currentline);
      push_json(lua, self.timeout_location_ + ": " + self.timeout_message_);
      lua_error(lua);
    }
    const auto file = std::ranges::find(self.files_, source.substr(source.starts_with('@') ? 1 : 0));
    if (tag != nullptr && file != self.files_.end())
      *tag = (file - self.files_.begin()) * lines_per_file + frame->currentline;
  }

  /// A Lua function whose argument is the result of `load_configs` in lua/config.lua.
  static int copy_roots(lua_State* lua) {
    Impl& self = get_instance(lua);
    for (lua_Integer index = 1; lua_rawgeti(lua, 1, index) != LUA_TNIL; ++index) {
      for (const char* field : {"name", "file", "table"}) lua_getfield(lua, 2, field);
      self.roots.push_back(
          {std::string(check_string(lua, 3)), std::string(check_string(lua, 4)), &self.copier_.copy(lua)});
      lua_settop(lua, 1);
    }
    return 0;
  }

  /// Records the origin of `table`, the copy of the top of the stack. Reads the argument of `copy_roots`.
  void record_origin(Table& table) {
    lua_getfield(lua_, 1, "stubs");
    lua_pushvalue(lua_, -2);
    table.is_stub = lua_rawget(lua_, -2) != LUA_TNIL;
    lua_pop(lua_, 2);

    const std::int64_t tag = get_table_tag(lua_, -1);
    if (tag == 0) return;
    table.file = files_.at(static_cast<std::size_t>(tag / lines_per_file));
    table.line = static_cast<std::size_t>(tag % lines_per_file);
  }

  /// Stores the function on top of the stack in the registry, so that it is not collected, and wraps it.
  Table::Function wrap_function() {
    const void* address = lua_topointer(lua_, -1);
    lua_pushvalue(lua_, -1);
    lua_rawsetp(lua_, LUA_REGISTRYINDEX, address);
    return [this, address](double argument) { return call_function(address, argument); };
  }

  double call_function(const void* address, double argument) {
    const Watchdog::TimedScope timed(watchdog_);
    lua_settop(lua_, 0);
    lua_rawgetp(lua_, LUA_REGISTRYINDEX, address);
    lua_pushnumber(lua_, argument);
    const int status = lua_pcall(lua_, 1, 1, 0);
    if (watchdog_.has_expired()) throw support::FatalError(timeout_location_ + ": " + timeout_message_);
    if (status != LUA_OK)
      throw std::runtime_error(lua_type(lua_, -1) == LUA_TSTRING ? lua_tostring(lua_, -1) : "");
    if (lua_type(lua_, -1) != LUA_TNUMBER)
      throw std::runtime_error(fmt::format("it returns a {} value, not a number", luaL_typename(lua_, -1)));
    return lua_tonumber(lua_, -1);
  }

  std::vector<std::string> files_;
  /// The location in a message that concerns no particular line.
  std::string file_list_ = support::escape_text(fmt::format("{}", fmt::join(files_, ", ")));
  std::string timeout_location_ = file_list_;
  std::string timeout_message_;
  Watchdog watchdog_;
  LuaProgram program_;
  std::optional<LuaSession> session_{std::in_place, program_, "lua/config.lua", "start"};
  lua_State* lua_ = session_->get_state().get();
  LuaTableCopier copier_{
      {[this](Table& table) { record_origin(table); }, [this] { return wrap_function(); }}};
};

LuaConfig::LuaConfig(const LuaConfigOptions& options) : impl_(std::make_unique<Impl>(options)) {
  impl_->load();
}

LuaConfig::~LuaConfig() = default;

const std::vector<RootTable>& LuaConfig::get_roots() const { return impl_->roots; }

}  // namespace ringfence::hosts
