#include "search/slice.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "parse_ops.hpp"

namespace ringfence::search {
namespace {

/// Slices `text` for its first `expect`.
std::string slice_jsonl(const std::string& text) {
  const Ops ops = test::parse_jsonl_ops(text);
  const auto expect = std::ranges::find_if(ops, &Op::is<op::Expect>);
  return to_jsonl(slice_for_expect(ops, static_cast<std::size_t>(expect - ops.begin())));
}

TEST(Slice, RemovesOtherPlayersSystemsAndAssertionsAndOpsAfterTheDeadline) {
  EXPECT_EQ(slice_jsonl(R"({"op":"hazard.define","id":1,"outer":5}
{"op":"hazard.define","id":2,"outer":5}
{"op":"join","player":1,"position":[9.5,0,0]}
{"op":"join","player":2}
{"op":"zone.poll","player":1}
{"op":"hazard.spawn","id":1,"anchor":[0,0,0]}
{"op":"forbid","match":{"event":"Hazard.Left"}}
{"op":"expect","match":{"event":"Hazard.Entered","player":1},"within":1}
{"op":"advance","seconds":1}
{"op":"kill","player":2}
{"op":"advance","seconds":1}
{"op":"kill","player":1})"),
            test::normalize_jsonl(R"({"op":"hazard.define","id":1,"outer":5}
{"op":"join","player":1,"position":[9.5,0,0]}
{"op":"hazard.spawn","id":1,"anchor":[0,0,0]}
{"op":"expect","match":{"event":"Hazard.Entered","player":1},"within":1}
{"op":"advance","seconds":2})"));
}

TEST(Slice, KeepsTheSpawnsThatSetTheSweepPhaseAndPreservesTheSerial) {
  EXPECT_EQ(slice_jsonl(R"({"op":"hazard.define","id":1,"outer":5}
{"op":"hazard.spawn","id":1,"anchor":[1,0,0],"as":"first"}
{"op":"hazard.spawn","id":1,"anchor":[2,0,0],"as":"unrelated"}
{"op":"advance","seconds":0.0625}
{"op":"hazard.spawn","id":1,"anchor":[3,0,0]}
{"op":"hazard.stop","hazard":"first"}
{"op":"hazard.stop","hazard":"unrelated"}
{"op":"expect","match":{"event":"Hazard.Entered","serial":3}})"),
            test::normalize_jsonl(R"({"op":"config","firstSerial":2}
{"op":"hazard.define","id":1,"outer":5}
{"op":"hazard.spawn","id":1,"anchor":[1,0,0],"as":"first"}
{"op":"advance","seconds":0.0625}
{"op":"hazard.spawn","id":1,"anchor":[3,0,0]}
{"op":"hazard.stop","hazard":"first"}
{"op":"expect","match":{"event":"Hazard.Entered","serial":3}})"));
}

TEST(Slice, KeepsOtherPlayersIfTheScenarioHasAHandler) {
  const std::string text = R"({"op":"join","player":2}
{"op":"on","event":"Zone.Enter","do":[{"op":"kill","player":"$"}]}
{"op":"expect","match":{"event":"Hazard.Entered","player":1}})";
  EXPECT_EQ(slice_jsonl(text), test::normalize_jsonl(text));
}

}  // namespace
}  // namespace ringfence::search
