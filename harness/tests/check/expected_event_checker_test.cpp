#include "run_helpers.hpp"

namespace ringfence::test {
namespace {

TEST(ExpectedEventChecker, CountsTheLinesThatMatch) {
  const RunResult result = run_jsonl(entry_transcript);
  EXPECT_EQ(format_verdict_and_counts(result), "passed, 2 checked, 0 unchecked");
  EXPECT_EQ(result.op_count, 5U);
  EXPECT_EQ(result.event_count, 3U);
}

TEST(ExpectedEventChecker, RequiresEveryEventOnceTheFileHasAnEventLine) {
  EXPECT_EQ(format_verdict(run_jsonl(entry_scenario + entered_line)), "unwanted Hazard.Spawned at 4");
  EXPECT_EQ(format_verdict(run_jsonl(insert_before_advance(spawned_line))), "unwanted Hazard.Entered at 6");
  EXPECT_EQ(format_verdict(run_jsonl(entry_transcript + entered_line)), "missed expectation at 8");
  EXPECT_EQ(format_verdict(run_jsonl(spawned_line + entry_transcript)), "missed expectation at 1");
}

TEST(ExpectedEventChecker, ToleratesOneNanosecond) {
  EXPECT_EQ(format_verdict(run_jsonl(replace_first(entry_transcript, "0.125", "0.1250000009"))), "passed");
  EXPECT_EQ(format_verdict(run_jsonl(replace_first(entry_transcript, "0.125", "0.125000002"))),
            "unwanted Hazard.Entered at 7");
}

TEST(ExpectedEventChecker, InAReplayRequiresTheSameBitsAlsoOfIgnoredFamilies) {
  std::ostringstream out;
  run_jsonl(entry_scenario, {.sinks = {make_writer(out, transcript::Encoding::jsonl).get()}});
  const std::string recording = out.str();
  const check::RunOptions replay{check::get_expectation_checkers(transcript::Precision::same_bits)};
  EXPECT_EQ(format_verdict(run_jsonl(recording, replay)), "passed");
  EXPECT_EQ(format_verdict(run_jsonl(entry_transcript, replay)), "passed");
  for (const auto& [text, line] : {std::pair(replace_first(recording, "0.125", "0.12500000000000003"), 8U),
                                   {replace_first(recording, "803f", "803e"), 5U}}) {
    const Finding finding = run_jsonl(text, replay).findings.at(0);
    EXPECT_EQ(finding.kind, Finding::Kind::divergence);
    EXPECT_EQ(finding.line, line);
  }
  EXPECT_EQ(get_cause(run_jsonl(entry_scenario, replay)), Cause::nothing_to_check);
}

}  // namespace
}  // namespace ringfence::test
