#include "command.hpp"
#include "run_helpers.hpp"

namespace ringfence::test {
namespace {

using CheckCommand = TempDirectoryTest;

TEST_F(CheckCommand, HasAnExitStatusAndAMessageForEachVerdict) {
  const std::string left = "{\"t\":61,\"event\":\"Hazard.Left\",\"serial\":9,\"player\":1}\n";
  const std::string zone = "\"zone\":{\"position\":[0,0,0],\"radius\":5}}\n";
  const std::vector<std::tuple<std::string, int, std::string>> cases{
      {left + replace_first(left, "Left", "Entered"), 0, "PASS log.jsonl"},
      {left + left, 1, "log.jsonl:2: broken rule H19"},
      {R"({"op":"zone.prepare","as":"a",)" + zone + R"({"event":"Result","error":"invalid_radius"})", 1,
       "expected  no such Result event"},
      {R"({"op":"zone.contains","point":[1,0,0],)" + replace_first(zone, "5", "-5") +
           R"({"event":"Result","value":true})",
       1, R"(expected  {"event":"Result","error":"invalid_radius"})"},
      {R"({"event":"Hazard.Left"})", 2, R"(log.jsonl:1: Hazard.Left: missing field "serial")"},
      {R"({"op":"leave","player":1})", 2, "log.jsonl: the log has no event that an invariant applies to"},
  };
  for (const auto& [log, status, message] : cases) {
    const CommandResult result = run_ringfence({"check", write_input("log.jsonl", log)});
    EXPECT_EQ(result.status, status) << log;
    EXPECT_THAT(status == 2 ? result.err : result.out, HasSubstr(message));
  }
}

}  // namespace
}  // namespace ringfence::test
