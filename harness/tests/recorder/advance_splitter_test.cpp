#include "recorder/replay.hpp"

namespace ringfence::test {
namespace {

using AdvanceSplitterTest = RecordingTest;

TEST_F(AdvanceSplitterTest, SplitsALongAdvanceFarBelowTheWorkLimit) {
  EXPECT_EQ(select_bodies<op::Advance>(record_and_replay(play_long_advance).ops).at(0).seconds, 4.097);
}

TEST_F(AdvanceSplitterTest, MakesACallFromAGameJobATopLevelOp) {
  const Recording recording = record_and_replay([](Kernel& kernel) {
    const Timer timer = kernel.scheduler().after(250ms, Priority::normal, [&] { kernel.roster().join(7); });
    kernel.advance(1s);
  });
  ASSERT_EQ(recording.ops.size(), 3);
  EXPECT_EQ(std::get<op::Advance>(recording.ops[0].body).seconds, 0.25);
  EXPECT_TRUE(recording.ops[1].is<op::Join>());
  EXPECT_EQ(std::get<op::Advance>(recording.ops[2].body).seconds, 0.75);
}

}  // namespace
}  // namespace ringfence::test
