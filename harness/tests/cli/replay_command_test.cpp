#include "command.hpp"
#include "run_helpers.hpp"

namespace ringfence::test {
namespace {

using ReplayCommand = TempDirectoryTest;

TEST_F(ReplayCommand, PrintsTheLineAndTimeOfADivergenceInTheLastBit) {
  const std::string recording = run_ringfence({"run", "--json", write_input("a.jsonl", entry_scenario)}).out;
  const CommandResult result = run_ringfence(
      {"replay", write_input("a.jsonl", replace_first(recording, "0.125", "0.12500000000000003"))});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr("a.jsonl:8: divergence at 0.125 s"));
}

TEST_F(ReplayCommand, RejectsAFileWithoutEvents) {
  const CommandResult result = run_ringfence({"replay", write_input("a.jsonl", entry_scenario)});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("has no recorded events"));
}

}  // namespace
}  // namespace ringfence::test
