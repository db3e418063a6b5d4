#include <gmock/gmock.h>

#include "world/world.hpp"

namespace ringfence::test {
namespace {

TEST(WorkLimitMessage, NamesTheLimitOfTheWorld) {
  struct NullEventSink : transcript::EventSink {
    void event(const transcript::Event& /*event*/) override {}
  } events;
  world::World world(events, 100);
  const transcript::Op repeat{transcript::op::Repeat{101, {{transcript::op::HazardSweep{}}}}};
  EXPECT_THAT([&] { world.apply(repeat); },
              testing::ThrowsMessage<world::WorkLimitError>(testing::HasSubstr("more than 100 jobs")));
}

TEST(WorkLimitMessage, NamesTheDefaultLimitInMillions) {
  EXPECT_THAT(world::WorkLimitError(world::work_limit).what(),
              testing::HasSubstr("more than 10 million jobs"));
}

}  // namespace
}  // namespace ringfence::test
