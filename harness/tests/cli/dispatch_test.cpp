#include <map>

#include "command.hpp"

namespace ringfence::test {
namespace {

using Dispatch = TempDirectoryTest;

/// Returns the name and the description of each entry in the help that `arguments` print.
std::map<std::string, std::string> parse_help_entries(const std::vector<std::string>& arguments) {
  constexpr std::size_t description_column = 30;
  std::map<std::string, std::string> entries;
  std::istringstream help(run_ringfence(arguments).out);
  std::string name;
  for (std::string line; std::getline(help, line);) {
    if (!line.starts_with("  ")) continue;
    if (line[2] != ' ') name = line.substr(2, line.find(' ', 2) - 2);
    // An entry that overflows into the description's column has its description on the next line.
    const bool has_description = line.size() > description_column && line[description_column - 1] == ' ';
    entries[name] = has_description ? line.substr(description_column) : "";
  }
  return entries;
}

TEST_F(Dispatch, EveryCommandAndEveryOptionHasHelpText) {
  const auto is_sentence = testing::ContainsRegex("^[A-Z][A-Za-z]* .*[a-z]");
  std::size_t command_count = 0;
  for (const auto& [command, summary] : parse_help_entries({"--help"})) {
    EXPECT_THAT(summary, is_sentence) << command;
    if (command.starts_with('-')) continue;
    ++command_count;
    const std::map<std::string, std::string> options = parse_help_entries({"help", command});
    EXPECT_GT(options.size(), 1U) << command;
    for (const auto& [option, description] : options)
      EXPECT_THAT(description, is_sentence) << command << ' ' << option;
  }
  EXPECT_GE(command_count, 10U);
}

TEST_F(Dispatch, RejectsAMissingOrUnknownNameAndSuggestsTheNearest) {
  EXPECT_EQ(run_ringfence({}).status, 2);
  EXPECT_THAT(run_ringfence({"rnu"}).err, HasSubstr(R"(did you mean "run"?)"));
  EXPECT_THAT(run_ringfence({"conform", "--strcit"}).err, HasSubstr(R"(did you mean "--strict"?)"));
}

// An unset shell variable must not make a command test the library instead of the subject, or skip a
// baseline.
TEST_F(Dispatch, RejectsAnEmptyOptionValue) {
  write_input("H4-a.jsonl", R"({"op":"hazard.define","id":1,"outer":5})");
  for (const std::string option :
       {"--subject", "--lua-zones", "--lua-service", "--luau-hazards", "--prelude", "--timeout", "--baseline",
        "--write-baseline", "--junit", "--pages", "--seed", "--runs"}) {
    for (const CommandResult& result : {run_ringfence({"conform", "H4-a.jsonl", option, ""}),
                                        run_ringfence({"conform", "H4-a.jsonl", option + "="})}) {
      EXPECT_EQ(result.status, 2) << option;
      EXPECT_THAT(result.err, HasSubstr(option));
      EXPECT_EQ(result.out, "");
    }
  }
}

}  // namespace
}  // namespace ringfence::test
