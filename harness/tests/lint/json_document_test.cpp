#include "lint_fixture.hpp"

namespace ringfence::test {
namespace {

using JsonDocument = LintTest;

TEST_F(JsonDocument, TracksLinesAcrossCommentsStringsAndCrlf) {
  const lint::LintResult result = lint_text(
      "a.json",
      "\xef\xbb\xbf// A { in a comment\r\n{\"name\": \"a } \\\" {\", \"note\": null, \"shops\": {\r\n"
      "  \"north side\": {\"shape\": \"combo\", \"zones\": [\r\n"
      "    {\"position\": [0, 0, 0], \"radius\": 1},\r\n"
      "    {\"position\": [0, 0, 0], \"radius\": -1}]}}}\r\n");
  EXPECT_THAT(get_checks(result), ElementsAre("invalid_radius"));
  EXPECT_THAT(result.findings, ElementsAre(is_located_at("a.json", 5, R"(shops["north side"].zones[1])")));
}

TEST_F(JsonDocument, ReadsJsonLines) {
  const lint::LintResult result =
      lint_text("a.jsonl", R"({"event":"open","id":"a","position":[0,0,0],"radius":1}

    {"id":"a","position":[0,0,0]})");
  EXPECT_THAT(get_checks(result), ElementsAre("duplicate_id", "invalid_radius"));
  EXPECT_THAT(result.findings, testing::Each(is_located_at("a.jsonl", 3, "")));
}

TEST_F(JsonDocument, IsNotATranscriptIfItsOpIsTheGamesKey) {
  const lint::LintResult result = lint_text("a.json", R"({"op":"shop","position":[0,0,0],"radius":5})");
  EXPECT_THAT(get_checks(result), IsEmpty());
  EXPECT_EQ(result.zone_count, 1U);
  EXPECT_EQ(result.hazard_count, 0U);
}

}  // namespace
}  // namespace ringfence::test
