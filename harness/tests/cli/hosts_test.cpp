#include "../hosts/host_languages.hpp"
#include "command.hpp"

namespace ringfence::test {
namespace {

using HostOptions = TempDirectoryTest;

TEST_F(HostOptions, RejectAMixOfLanguagesAndAnUnreadableFile) {
  EXPECT_THAT(run_ringfence({"serve", "--lua-zones", "a", "--luau-hazards", "b"}).err, HasSubstr("together"));
  EXPECT_THAT(run_ringfence({"serve", "--lua-zones", "absent.lua"}).err,
              HasSubstr("absent.lua: cannot read"));
  EXPECT_THAT(run_ringfence({"serve", "--luau-hazards", "."}).err, HasSubstr(".: cannot read"));
}

TEST_F(HostOptions, NameTheExportThatAServiceLacks) {
  const CommandResult result = run_ringfence({"serve", "--lua-service", write_input("service.lua", "")});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr(R"(exports("create")"));
}

class HostErrors : public HostLanguageTest {
 protected:
  /// Runs a query whose handler is `code`, which must raise an error, and returns the command's output.
  static std::string run_failing_query(std::string_view code) {
    const CommandResult result =
        run_ringfence({"run", write_input("query.jsonl", GetParam().query), GetParam().flag,
                       write_input("module.lua", GetParam().make_module(code))});
    EXPECT_EQ(result.status, 1);
    return result.out + result.err;
  }
};

INSTANTIATE_TEST_SUITE_P(Languages, HostErrors, testing::Values(lua_language, luau_language),
                         testing::PrintToStringParamName());

TEST_P(HostErrors, NameTheFileAndLine) {
  EXPECT_THAT(run_failing_query("error('broken')"), HasSubstr("module.lua:2: broken"));
}

TEST_P(HostErrors, NameOnlyTheGlobalsThatAreStillUndefined) {
  EXPECT_THAT(run_failing_query("Defined = Defined or {}\nreturn Config.radius"),
              AllOf(HasSubstr("module.lua:3"), HasSubstr("`Config`"), HasSubstr("--prelude"),
                    Not(HasSubstr("Defined"))));
}

}  // namespace
}  // namespace ringfence::test
