#include "command.hpp"
#include "run_helpers.hpp"

namespace ringfence::test {
namespace {

using ShrinkCommand = TempDirectoryTest;

TEST_F(ShrinkCommand, RejectsAFileThatPasses) {
  const CommandResult result =
      run_ringfence({"shrink", write_input("a.jsonl", entry_transcript), "-o", "out.jsonl"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("nothing to shrink"));
}

TEST_F(ShrinkCommand, WritesTheOpsThatAFailedExpectDependsOnInEitherEncoding) {
  const std::string related_ops = R"({"op":"hazard.define","id":1,"outer":1}
{"op":"join","player":2,"position":[6,0,0]}
{"op":"entity.place","entity":5,"position":[4,0,0]}
{"op":"hazard.spawn","id":1,"anchor":{"entity":5}}
{"op":"advance","seconds":0.25}
{"op":"entity.place","entity":5,"position":[8,0,0]}
{"op":"expect","match":{"event":"Hazard.Entered","serial":2,"player":2},"within":0.125}
{"op":"advance","seconds":1}
)";
  write_input("big.jsonl", R"({"op":"hazard.define","id":9,"outer":3}
{"op":"hazard.spawn","id":9,"anchor":[0,0,0]}
{"op":"join","player":1,"position":[4,0,0]}
{"op":"zone.poll","player":1}
)" + related_ops + R"({"op":"kill","player":2})");
  for (const char* output : {"small.trace", "small.jsonl"}) {
    ASSERT_EQ(run_ringfence({"shrink", "big.jsonl", "-o", output}).status, 0);
    EXPECT_EQ(run_ringfence({"show", output}).out, "{\"op\":\"config\",\"firstSerial\":2}\n" + related_ops);
    EXPECT_EQ(run_ringfence({"run", output}).status, 1);
  }
}

TEST_F(ShrinkCommand, ShrinksAFileThatExceedsTheWorkLimitOfASearch) {
  write_input("big.jsonl", R"({"op":"repeat","times":510000,"do":[{"op":"hazard.sweep"}]}
{"op":"hazard.define","id":1,"outer":5}
{"op":"forbid","match":{"event":"Hazard.Spawned"}}
{"op":"hazard.spawn","id":1,"anchor":[0,0,0]})");
  EXPECT_THAT(run_ringfence({"shrink", "big.jsonl", "-o", "small.jsonl"}).out,
              HasSubstr("3 ops down from 4"));
}

}  // namespace
}  // namespace ringfence::test
