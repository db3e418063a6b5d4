#include "hosts/hosts.hpp"

#include <fcntl.h>
#include <sys/wait.h>

#include <iostream>

#include "host_languages.hpp"
#include "support/errors.hpp"
#include "transcript/json_parser.hpp"
#include "transcript/json_writer.hpp"

namespace ringfence::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

const std::string hello_line = "{\"op\":\"hello\"}\n";
const std::string reset_line = "{\"op\":\"reset\"}\n";
const std::string done_line = "{\"done\":true}\n";

struct ServeResult {
  /// 2 if `serve` threw `FatalError`.
  int exit_status;
  std::string out;
  std::string err;

  /// Returns the field `key` of each output line that has it, as JSON text. A list gives one entry per item.
  [[nodiscard]] std::vector<std::string> get_fields(std::string_view key) const {
    std::vector<std::string> fields;
    std::istringstream lines(out);
    transcript::JsonParser parser;
    for (std::string line; std::getline(lines, line);) {
      const transcript::Json* field = parser.parse_object(line).find(key);
      if (field == nullptr) continue;
      const auto* items = field->get<transcript::Json::Array>();
      for (const transcript::Json& item : items != nullptr ? *items : transcript::Json::Array(1, *field))
        fields.push_back(transcript::to_json(item));
    }
    return fields;
  }
};

/// Runs `hosts::serve` in a child process, since it uses the standard streams and may exec Node.
ServeResult serve_in_child(const hosts::Files& files, std::string_view input) {
  std::ofstream("stdin") << input;
  std::cout.flush();
  const pid_t child = ::fork();
  if (child == 0) {
    ::dup2(::open("stdin", O_RDONLY), STDIN_FILENO);
    ::dup2(::creat("stdout", 0600), STDOUT_FILENO);
    ::dup2(::creat("stderr", 0600), STDERR_FILENO);
    try {
      hosts::serve(files);
    } catch (const support::FatalError& error) {
      std::cerr << error.what() << '\n';
      ::_exit(2);
    }
    ::_exit(0);
  }
  int status = 0;
  ::waitpid(child, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file("stdout"), read_file("stderr")};
}

class AnyHost : public HostLanguageTest {
 protected:
  ServeResult serve_module(std::string_view text, std::string_view input = GetParam().query) {
    (is_luau() ? files.luau_hazards : files.lua_zones) = write_input("module.lua", text);
    return serve_in_child(files, input);
  }

  ServeResult serve_code(std::string_view code, std::string_view input = GetParam().query) {
    return serve_module(GetParam().make_module(code), input);
  }

  /// Returns the values of the Result events, as JSON text.
  static std::vector<std::string> get_values(const ServeResult& result) {
    EXPECT_EQ(result.exit_status, 0) << result.err;
    return result.get_fields("value");
  }

  hosts::Files files;
};

class LuaHost : public AnyHost {};
class LuauHost : public AnyHost {};

INSTANTIATE_TEST_SUITE_P(Languages, AnyHost, testing::Values(lua_language, luau_language),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Languages, LuaHost, testing::Values(lua_language),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Languages, LuauHost, testing::Values(luau_language),
                         testing::PrintToStringParamName());

TEST_P(AnyHost, SandboxBlocksIoAndBytecode) {
  const ServeResult result = serve_code(R"(
    return io or package or dofile or loadfile or getfenv or setfenv or loadstring or os.execute or os.getenv
      or os.remove or os.exit or (debug and (debug.getinfo or debug.info))
      or (load and (load(string.dump(function() end), "", "b") or load("return io")())) or "blocked")");
  EXPECT_THAT(get_values(result), ElementsAre(R"("blocked")"));
}

TEST_P(AnyHost, UsesTheVirtualClock) {
  const ServeResult result =
      serve_code(R"(return os.clock() .. " " .. os.time() .. " " .. os.date("%H:%M:%S"))",
                 "{\"op\":\"advance\",\"seconds\":2.5}\n" + GetParam().query);
  EXPECT_THAT(get_values(result), ElementsAre(R"("2.5 1700000002 22:13:22")"));
}

TEST_P(AnyHost, ReadsAnUndefinedGlobalAsNil) {
  EXPECT_THAT(get_values(serve_code("if Config then return 1 end return 2")), ElementsAre("2"));
  EXPECT_EQ(serve_code("return Config.radius").exit_status, 2);
}

TEST_P(AnyHost, RunsThePreludeFirst) {
  files.prelude = write_input("prelude.lua", "Config = {radius = 7}");
  const std::string text = "local radius = Config.radius\n" + GetParam().make_module("return radius");
  EXPECT_THAT(get_values(serve_module(text)), ElementsAre("7"));
}

TEST_P(AnyHost, AcceptsAByteOrderMarkAndCrlf) {
  const std::string text = "\xef\xbb\xbf-- one\r\n" + GetParam().make_module("-- two\r\nreturn true\r");
  EXPECT_THAT(get_values(serve_module(text)), ElementsAre("true"));
}

TEST_P(AnyHost, SkipsAShebangLineAndPreservesLineNumbers) {
  const std::string shebang = "#!/usr/bin/env lua\n";
  const std::string define_get_line =
      "function GetLine() return tonumber(select(2, pcall(error, '', 3)):match(':(%d+):')) end\n";
  files.prelude = write_input("prelude.lua", shebang + define_get_line + "PreludeLine = GetLine()");
  const std::string text = shebang + GetParam().make_module("return {PreludeLine, (GetLine())}");
  EXPECT_THAT(get_values(serve_module(text)), ElementsAre("3", "3"));
  EXPECT_THAT(get_values(serve_module("\xef\xbb\xbf" + text)), ElementsAre("3", "3"));
}

TEST_P(AnyHost, SendsPrintToStandardError) {
  const ServeResult result = serve_code(R"(print('{"done":true}', 1) warn("careful") return true)");
  EXPECT_EQ(result.out, serve_code("return true").out);
  EXPECT_EQ(result.err, "{\"done\":true}\t1\ncareful\n");
}

TEST_P(AnyHost, FailsBeforeHelloIfTheModuleDoesNotLoad) {
  for (const char* text : {"local = 1", "error('no')", "return 5"}) {
    const ServeResult result = serve_module(text, hello_line);
    EXPECT_EQ(result.exit_status, 2) << text;
    EXPECT_THAT(result.out, IsEmpty()) << text;
    EXPECT_THAT(result.err, Not(IsEmpty())) << text;
  }
}

TEST_P(AnyHost, FlushesEarlierResponsesBeforeAnError) {
  const ServeResult result = serve_code("error('broken')", reset_line + GetParam().query + reset_line);
  EXPECT_EQ(result.exit_status, 2);
  EXPECT_EQ(result.out, done_line);
}

TEST_P(AnyHost, IsDeterministicAcrossRunsAndResets) {
  const std::string code = R"(
    Calls = (Calls or 0) + 1
    local keys, seen = {}, {Calls, math.random(1000), tostring({})}
    for n = 1, 3000 do
      keys[({{}, "key" .. n, function() return n end, coroutine.create(error)})[n % 4 + 1]] = n
    end
    for _, n in pairs(keys) do seen[#seen + 1] = n end
    for _, n in next, keys do seen[#seen + 1] = n end
    return table.concat(seen, " "))";
  const std::string& query = GetParam().query;
  const ServeResult first = serve_code(code);
  ASSERT_EQ(first.exit_status, 0) << first.err;
  EXPECT_EQ(serve_code(code).out, first.out);
  EXPECT_THAT(serve_code(code, query + query + reset_line + query).out, testing::EndsWith(first.out));
}

TEST_P(AnyHost, AllowsClearingKeysDuringNestedIteration) {
  const ServeResult result = serve_code(R"(
    local set, count = {a = 1, b = 2, c = 3, 4}, 0
    for key in pairs(set) do
      set[key] = nil
      for _ in pairs(set) do count = count + 1 end
    end
    return count)");
  EXPECT_THAT(get_values(result), ElementsAre("6"));
}

TEST_P(AnyHost, HasMemoryForEightTablesPerHazardSerial) {
  const ServeResult result =
      serve_code("local all = {} for n = 1, 65535 * 8 do all[n] = {a = n} end return #all");
  EXPECT_THAT(get_values(result), ElementsAre("524280"));
}

TEST_P(LuaHost, IteratesKeysByTypeThenValueThenAllocationOrder) {
  const ServeResult result = serve_code(R"(
    local older, newer, values = {}, {}, {}
    for _, value in pairs({[newer] = 7, [older] = 6, b = 5, a = 4, [10] = 3, [-1.5] = 2, [true] = 1}) do
      table.insert(values, value)
    end
    return values)");
  EXPECT_THAT(get_values(result), ElementsAre("1", "2", "3", "4", "5", "6", "7"));
}

TEST_P(LuaHost, ConvertsJsonToIdiomaticLuaValues) {
  const ServeResult result =
      serve_code(R"(
    return {math.type(zone.radius), math.type(zone.position.x), math.type(zone.attach.player), zone.id,
            zone.minZ == -math.huge, zone.points[1].y, zone.position.z, {}})",
                 R"({"op":"zone.bounds","zone":{"radius":5,"position":[4e9,0,-0.0],"attach":{"player":4e9},)"
                 R"("id":"inf","minZ":"-inf","points":[[1,0.30000000000000004]]}})");
  EXPECT_THAT(get_values(result), ElementsAre(R"("integer")", R"("float")", R"("integer")", R"("inf")",
                                              "true", "0.30000000000000004", "-0.0", "[]"));
}

TEST_P(LuaHost, DeclaresOnlyTheOpsThatTheModulesImplement) {
  EXPECT_THAT(serve_code("", hello_line).get_fields("ops"),
              AllOf(Contains(R"("zone.contains")"), Not(Contains(R"("zone.playersIn")")),
                    Not(Contains(R"("join")"))));
  const std::string service =
      "for _, name in ipairs({'create', 'remove', 'contains'}) do exports(name, print) end";
  EXPECT_THAT(
      serve_in_child({.lua_service = write_input("service.lua", service)}, hello_line).get_fields("ops"),
      AllOf(Contains(R"("zone.create")"), Not(Contains(R"("zone.contains")")),
            Not(Contains(R"("zone.poll")"))));
}

TEST_P(LuaHost, GivesAServiceTheLibrarysGeometryAndTheVirtualClock) {
  files.lua_service = write_input("service.lua", R"(
    exports("remove", print) exports("contains", print)
    exports("create", function(definition)
      local zone = Open77.zones.normalize(definition)
      CreateThread(function()
        repeat Wait(100) until Open77.zones.contains(zone, Open77.character.state().position)
        TriggerEvent(definition.enterEvent, {id = GetInvokingResource() or zone.shape, handle = 1})
      end)
      return {ok = true, handle = 1}
    end))");
  const ServeResult result = serve_in_child(files, R"({"op":"join","player":7,"position":[9,0,0]}
{"op":"zone.create","player":7,"owner":"a","zone":{"position":[0,0,0],"radius":2,"enterEvent":"in"}}
{"op":"advance","seconds":0.25}
{"op":"move","player":7,"position":[2,0,0]}
{"op":"advance","seconds":1})");
  const std::string enter_line =
      R"({"event":"Zone.Enter","handle":1,"id":"cylinder","name":"in","player":7,"t":0.3})";
  EXPECT_THAT(result.out, testing::EndsWith(enter_line + "\n" + done_line)) << result.err;
}

TEST_P(LuaHost, GivesAServiceAnOverflowingRadiusAsANumber) {
  files.lua_service = write_input("service.lua", R"(
    exports("remove", print) exports("contains", print)
    exports("create", function(definition)
      assert(Open77.zones.normalize(definition).bounds.radius == math.huge)
      assert(Open77.zones.bounds(definition).radius == math.huge)
      return {ok = true, handle = 1}
    end))");
  const ServeResult result = serve_in_child(files, R"({"op":"join","player":7,"position":[0,0,0]}
{"op":"zone.create","player":7,"owner":"a","zone":{"shape":"poly","points":[[0,0],[1,0],[0,1e155]]}})");
  EXPECT_EQ(result.exit_status, 0) << result.err;
}

TEST_P(LuauHost, SkipsTheShebangLineOfASiblingModule) {
  write_input("Part.luau", "#!/usr/bin/env luau\nreturn 4");
  EXPECT_THAT(get_values(serve_code("return require(script.Part)")), ElementsAre("4"));
}

TEST_P(LuauHost, RequiresSiblingModulesAndEncodesPackets) {
  write_input("Origin.luau", "return Vector3.new(3, 4, 0)");
  const ServeResult result =
      serve_module(R"(
    local origin = require(script.Parent:WaitForChild("Origin"))
    require(game:GetService("ReplicatedStorage").Net.Log).info("a stub")
    return {attach = function(kernel, options)
      return {spawn = function(_, id, spawn)
        assert(typeof(spawn.Anchor) == "Instance" and spawn.Anchor.Parent == nil)
        options.PacketFactory("CKHZ_Spawn"):Fire(258, id, origin, origin.Magnitude, spawn.Duration)
      end}
    end})",
                   R"({"op":"hazard.spawn","id":9,"anchor":{"entity":1},"duration":2049})");
  EXPECT_THAT(result.get_fields("payload"), ElementsAre(R"("0201090000404000008040000000000000a0400068")"))
      << result.err;
  EXPECT_THAT(result.get_fields("error"), ElementsAre(R"("refused")"));
}

TEST_P(LuauHost, LoadsManySiblingModules) {
  std::string code = "return 0";
  for (int number = 1; number <= 100; ++number) {
    const std::string name = "Part" + std::to_string(number);
    write_input(name + ".luau", "return 1");
    code.append(" + require(script.").append(name).append(")");
  }
  EXPECT_THAT(get_values(serve_code(code)), ElementsAre("100"));
}

}  // namespace
}  // namespace ringfence::test
