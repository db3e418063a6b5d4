#include "transcript/recording.hpp"

#include "transcript/parse_helpers.hpp"

namespace ringfence::test {
namespace {

TEST(Recording, RecordedEventHasAllFieldsAndATime) {
  EXPECT_TRUE(is_recorded_event(parse_event(R"({"t":0,"event":"Hazard.Left","serial":1,"player":7})")));
  EXPECT_FALSE(is_recorded_event(parse_event(R"({"event":"Hazard.Left","serial":1,"player":7})")));
  EXPECT_FALSE(is_recorded_event(parse_event(R"({"t":0,"event":"Hazard.Left","serial":1})")));
}

}  // namespace
}  // namespace ringfence::test
