#include "search/expectation_restatement.hpp"

#include "run_helpers.hpp"

namespace ringfence::test {
namespace {

std::vector<std::string> restate_first_finding(const std::string& text) {
  std::vector<std::string> scenarios;
  for (const Ops& ops : search::restate_expectation(parse_records(text), run_jsonl(text).findings.at(0)))
    scenarios.push_back(to_jsonl(ops));
  return scenarios;
}

TEST(Restatement, StatesAWrongEventLineAsAnExpectAndAsAForbid) {
  EXPECT_THAT(
      restate_first_finding(insert_before_advance(spawned_line) + R"({"event":"Hazard.Left"})"),
      ElementsAre(
          normalize_jsonl(
              insert_before_advance(R"({"op":"expect","match":{"event":"Hazard.Left"},"within":0.25}
)")),
          normalize_jsonl(insert_before_advance(
              R"({"op":"forbid","match":{"event":"Hazard.Entered","serial":1,"player":7},"within":0.25}
)"))));
}

TEST(Restatement, KeepsOnlyTheAssertionThatFailed) {
  const std::string failing = "{\"op\":\"forbid\",\"match\":{\"event\":\"Hazard.Entered\"}}\n";
  const std::string text = insert_before_advance(replace_first(failing, "Entered", "Left") + failing);
  EXPECT_THAT(restate_first_finding(text), ElementsAre(normalize_jsonl(insert_before_advance(failing))));
  EXPECT_EQ(to_jsonl(search::remove_expectations(parse_records(text))), normalize_jsonl(entry_scenario));
}

}  // namespace
}  // namespace ringfence::test
