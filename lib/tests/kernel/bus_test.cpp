// Behaviour that a scenario cannot express. corpus/ tests the rules.

#include "kernel_fixture.hpp"

namespace ringfence::test {
namespace {

using BusTest = KernelFixture;

TEST_F(BusTest, K3_AllSubscribersReceiveEventsInTheSameOrder) {
  std::vector<PlayerId> first;
  std::vector<PlayerId> second;
  retain_subscription(kernel.bus().on<Forgive>([&](const Forgive& event) {
    if (event.player == 1) kernel.bus().publish(Forgive{2});
    first.push_back(event.player);
  }));
  retain_subscription(
      kernel.bus().on<Forgive>([&](const Forgive& event) { second.push_back(event.player); }));
  kernel.bus().publish(Forgive{1});
  EXPECT_THAT(first, ElementsAre(1, 2));
  EXPECT_THAT(second, ElementsAre(1, 2));
}

TEST_F(BusTest, K4_ExceptionBecomesAWarningAndDeliveryContinues) {
  int later_call_count = 0;
  retain_subscription(
      kernel.bus().on<Forgive>([](const Forgive&) { throw std::runtime_error("test failure"); }));
  retain_subscription(kernel.bus().on<Forgive>([](const Forgive&) { throw 42; }));
  retain_subscription(kernel.bus().on<Forgive>([&](const Forgive&) { ++later_call_count; }));
  kernel.bus().publish(Forgive{1});
  kernel.bus().publish(Forgive{1});
  EXPECT_EQ(later_call_count, 2);
  ASSERT_EQ(warnings.size(), 4U);
  EXPECT_EQ(warnings[0], "a handler of AntiExploit.Forgive threw: test failure");
}

TEST_F(BusTest, K4_HandlerMaySubscribeAndDisconnect) {
  Lines calls;
  Subscription self;
  Subscription other;
  self = kernel.bus().on<Forgive>([&](const Forgive&) {
    self.disconnect();
    other.disconnect();
    for (int count = 0; count < 2; ++count)
      retain_subscription(kernel.bus().on<Forgive>([&](const Forgive&) { calls.emplace_back("new"); }));
    calls.emplace_back("self");
  });
  other = kernel.bus().on<Forgive>([&](const Forgive&) { calls.emplace_back("other"); });
  kernel.bus().publish(Forgive{1});
  EXPECT_THAT(calls, ElementsAre("self"));
  kernel.bus().publish(Forgive{1});
  EXPECT_THAT(calls, ElementsAre("self", "new", "new"));
}

TEST_F(BusTest, K4_PatternMatchesOnlyItsFamilyAndThrowsWithoutAMatch) {
  Lines topics;
  retain_subscription(
      kernel.bus().subscribe("Kernel.*", [&](const Event& event) { topics.emplace_back(topic_of(event)); }));
  kernel.bus().publish(Forgive{1});
  kernel.bus().publish(SessionEnd{1});
  EXPECT_THAT(topics, ElementsAre("Kernel.SessionEnd"));
  EXPECT_THROW(retain_subscription(kernel.bus().subscribe("Hazard.Enter", {})), std::invalid_argument);
  EXPECT_THROW(retain_subscription(kernel.bus().subscribe("Haz.*", {})), std::invalid_argument);
}

}  // namespace
}  // namespace ringfence::test
