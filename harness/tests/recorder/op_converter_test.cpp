#include "recorder/op_converter.hpp"

#include "recorder/replay.hpp"

namespace ringfence::test {
namespace {

using OpConverterTest = RecordingTest;

TEST_F(OpConverterTest, SubstitutesValuesThatATranscriptCannotContain) {
  const Recording recording = record_and_replay(play_with_extreme_values);
  const std::vector<op::Join> joins = select_bodies<op::Join>(recording.ops);
  EXPECT_EQ(joins.at(4).name, "caf\\xe9");
  EXPECT_EQ(joins.at(5).name, "76561198000000001");
  EXPECT_EQ(recording.events.size(), 22);
}

TEST_F(OpConverterTest, GivesAReusedSerialANewLabelAfterARestart) {
  recorder::OpConverter converter;
  EXPECT_EQ(converter.assign_label(12), "h12");
  converter.increment_restart_count();
  EXPECT_EQ(converter.get_label(12), "h12");
  EXPECT_EQ(converter.assign_label(12), "h12.2");
  EXPECT_EQ(converter.get_label(12), "h12.2");
}

}  // namespace
}  // namespace ringfence::test
