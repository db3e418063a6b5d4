#include "transcript/recorded_callbacks.hpp"

#include "test_support.hpp"

namespace ringfence::test {
namespace {

namespace op = transcript::op;

TEST(RecordedCallbacks, TriggersEachWhenOnceInTheOrderAdded) {
  constexpr op::Topic topic = op::Topic::hazard_entered;
  transcript::RecordedCallbacks callbacks;
  callbacks.set_hazard_label(5, "fire");
  // The size of each body identifies the `when`.
  callbacks.add(op::When{.event = topic, .hazard = "fire", .player_filter = 7, .body = transcript::Ops(1)});
  callbacks.add(op::When{.event = topic, .skip = 1, .body = transcript::Ops(2)});
  callbacks.add(op::When{.event = topic, .player_filter = 8, .body = transcript::Ops(3)});
  const auto dispatch = [&](std::int64_t serial, std::int64_t player) {
    std::vector<std::size_t> ids;
    for (const op::When* when : callbacks.trigger_handlers({topic, serial, player}))
      ids.push_back(when->body.size());
    return ids;
  };
  EXPECT_THAT(dispatch(6, 7), testing::IsEmpty());
  EXPECT_THAT(dispatch(5, 7), testing::ElementsAre(1, 2));
  EXPECT_THAT(dispatch(5, 7), testing::IsEmpty());
  callbacks.end_op();
  EXPECT_THAT(dispatch(5, 8), testing::IsEmpty());
}

TEST(RecordedCallbacks, RepeatsTheLastRadiiUntilTheLabelIsReused) {
  transcript::RecordedCallbacks callbacks;
  callbacks.set_hazard_label(5, "fire");
  for (const double outer : {1, 2, 3}) callbacks.add(op::HazardRadii{.hazard = "fire", .outer = outer});
  const auto get_outer = [&](std::int64_t serial) {
    const op::HazardRadii* radii = callbacks.consume_radii(serial);
    return radii != nullptr ? radii->outer : std::nullopt;
  };
  EXPECT_EQ(get_outer(6), std::nullopt);
  EXPECT_EQ(get_outer(5), 1);
  callbacks.end_op();
  EXPECT_EQ(get_outer(5), 3);
  EXPECT_EQ(get_outer(5), 3);
  callbacks.set_hazard_label(6, "fire");
  EXPECT_EQ(get_outer(6), std::nullopt);
}

TEST(RecordedCallbacks, AppliesAJobLimitToOneOp) {
  transcript::RecordedCallbacks callbacks;
  callbacks.add(op::AdvanceHold{2});
  EXPECT_TRUE(callbacks.is_pending());
  EXPECT_EQ(callbacks.get_job_limit(), 2);
  callbacks.end_op();
  EXPECT_FALSE(callbacks.is_pending());
  EXPECT_EQ(callbacks.get_job_limit(), std::nullopt);
}

}  // namespace
}  // namespace ringfence::test
