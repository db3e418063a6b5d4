#include "search/shrink.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "parse_ops.hpp"
#include "transcript/validator.hpp"

namespace ringfence::search {
namespace {

bool has_kill(const Ops& ops) { return std::ranges::any_of(ops, &Op::is<op::Kill>); }

TEST(Shrink, RemovesEveryIrrelevantOp) {
  Ops ops(100, {op::HazardSweep{}});
  ops[37] = {op::Kill{{1}}};
  EXPECT_EQ(to_jsonl(shrink(ops, has_kill)), test::normalize_jsonl(R"({"op":"kill","player":1})"));
}

TEST(Shrink, SimplifiesFieldsAndNumbers) {
  const auto moves_past_four = [](const Ops& ops) {
    EXPECT_TRUE(is_well_formed(ops));
    return ops.front().is<op::Move>() && ops.front().get<op::Move>()->position.x > 4;
  };
  EXPECT_EQ(to_jsonl(shrink({{op::Move{{70000}, {123.456, -7.25, 3}, 90}}}, moves_past_four)),
            test::normalize_jsonl(R"({"op":"move","player":1,"position":[5,0,0]})"));
}

TEST(Shrink, MergesAdvancesWhenOnlyTheirSumMatters) {
  const auto lasts_eight_seconds = [](const Ops& ops) {
    double seconds = 0;
    for (const Op& op : ops) seconds += op.get<op::Advance>()->seconds;
    return seconds == 8;
  };
  EXPECT_EQ(to_jsonl(shrink(Ops(16, {op::Advance{0.5}}), lasts_eight_seconds)),
            to_jsonl(Ops{{op::Advance{8}}}));
}

TEST(Shrink, ReplacesAMoveWithThePositionOfTheJoin) {
  const auto ends_at_five = [](const Ops& ops) {
    const auto* join = ops.front().get<op::Join>();
    const auto* move = ops.back().get<op::Move>();
    return join != nullptr && (move != nullptr ? move->position : join->position.value_or(Point{})).x == 5;
  };
  EXPECT_EQ(to_jsonl(shrink({{op::Join{{1}}}, {op::Move{{1}, {5, 0, 0}}}}, ends_at_five)),
            test::normalize_jsonl(R"({"op":"join","player":1,"position":[5,0,0]})"));
}

TEST(Shrink, StopsWhenTheBudgetIsSpent) {
  int call_count = 0;
  const auto count_calls = [&](const Ops& /*ops*/) { return ++call_count > 0; };
  EXPECT_EQ(shrink(Ops(100, {op::HazardSweep{}}), count_calls, 1).size(), 50U);
  EXPECT_EQ(call_count, 1);
}

}  // namespace
}  // namespace ringfence::search
