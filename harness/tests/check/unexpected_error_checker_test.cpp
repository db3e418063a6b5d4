#include "run_helpers.hpp"

namespace ringfence::test {
namespace {

TEST(UnexpectedErrorChecker, FailsAFileWithExpectationsUnlessOneMatchesTheError) {
  const std::string failing_op = "{\"op\":\"kill\",\"player\":9}\n";
  const std::string expect =
      "{\"op\":\"expect\",\"match\":{\"event\":\"Result\",\"error\":\"player_not_found\"}}\n";
  const std::string results_ignored =
      replace_first(entry_transcript, R"(["Packet"])", R"(["Packet","Result"])") + failing_op;
  const std::vector<std::pair<std::string, std::string>> cases{
      {entry_scenario + failing_op, "passed"},
      {entry_scenario + failing_op + R"({"op":"forbid","match":{"event":"Warning"}})",
       "unwanted refusal at 6"},
      {entry_scenario + expect + failing_op, "passed"},
      {results_ignored, "unwanted refusal at 8"},
      {results_ignored + R"({"event":"Result","error":"no_character"})", "unwanted refusal at 8"},
      {results_ignored + R"({"event":"Result","error":"player_not_found"})", "passed"},
  };
  for (const auto& [text, verdict] : cases) EXPECT_EQ(format_verdict(run_jsonl(text)), verdict) << text;
}

}  // namespace
}  // namespace ringfence::test
