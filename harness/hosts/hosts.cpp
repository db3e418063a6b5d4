#include "hosts/hosts.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <iostream>
#include <tuple>

#include "hosts/lua_session.hpp"
#include "transcript/json_parser.hpp"

namespace ringfence::hosts {
namespace {

bool is_reset(const Json& op) {
  const Json* name = op.find("op");
  return name != nullptr && name->get<std::string>() != nullptr && *name->get<std::string>() == "reset";
}

void serve_lua(const Files& files) {
  LuaProgram program = compile_program(
      {{"prelude", files.prelude}, {"zones", files.lua_zones}, {"service", files.lua_service}});
  std::ignore = LuaSession(program, "lua/main.lua", "check_startup");

  std::optional<LuaSession> session;
  transcript::JsonParser parser;
  for (std::string line; std::getline(std::cin, line);) {
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    try {
      const Json& op = parser.parse_object(line);
      if (is_reset(op)) {
        session.reset();
        std::cout << "{\"done\":true}\n";
      } else {
        if (!session) session.emplace(program, "lua/main.lua", "start");
        session->call("serve_op", op);
      }
    } catch (const support::InvalidRecordError& error) {
      throw support::FatalError(std::string("standard input: ") + error.what());
    }
    // Flush after each op, so that earlier responses are not lost if the next op hangs.
    if (!std::cout.flush()) throw support::FatalError("cannot write to standard output");
  }
}

[[noreturn]] void exec_luau_host(const Files& files) {
  // Node reads the files again. This check gives an unreadable file the same error as in the Lua host.
  std::ignore = read_script("subject", *files.luau_hazards);
  if (files.prelude) std::ignore = read_script("prelude", *files.prelude);

  const std::vector<Script> scripts = get_host_scripts();
  const auto boot = std::ranges::find(scripts, "node/boot.mjs", &Script::name);
  // Luau's limit of 200 nested pcalls needs more than Node's default stack. The optimising compiler spends
  // half a second on Luau's interpreter, and makes it no faster.
  std::vector<std::string> arguments{"node", "--stack-size=4000", "--liftoff-only", "--input-type=module"};
  arguments.insert(arguments.end(), {"--eval", boot->text, "--"});
  arguments.insert(arguments.end(), {files.luau_hazards->string(), files.prelude.value_or("").string()});
  for (const Script& script : scripts) arguments.insert(arguments.end(), {script.name, script.text});

  std::vector<char*> argv(arguments.size() + 1);
  std::ranges::transform(arguments, argv.begin(), [](std::string& argument) { return argument.data(); });
  ::execvp(argv.front(), argv.data());
  throw support::FatalError(fmt::format(
      R"(--luau-hazards needs Node.js 18 or later as "node" ({}), and then "npm install luau-web@1.4.0")",
      std::generic_category().message(errno)));
}

}  // namespace

void serve(const Files& files) {
  const bool has_lua = files.lua_zones || files.lua_service;
  if (has_lua && files.luau_hazards)
    throw support::FatalError("--luau-hazards cannot be given together with --lua-zones or --lua-service");
  if (files.luau_hazards) exec_luau_host(files);
  if (!has_lua)
    throw support::FatalError(
        "there is no module to host: give --lua-zones, --lua-service or --luau-hazards");
  serve_lua(files);
}

}  // namespace ringfence::hosts
