// Behaviour that a scenario cannot express. corpus/ tests the rules.

#include "kernel_fixture.hpp"

namespace ringfence::test {
namespace {

TEST(Kernel, K4_WarningHandlerMayThrow) {
  Kernel kernel([](std::string_view) { throw std::runtime_error("log failure"); });
  bool was_delivered = false;
  const Subscription first = kernel.bus().on<Forgive>([](const Forgive&) { throw 42; });
  const Subscription second = kernel.bus().on<Forgive>([&](const Forgive&) { was_delivered = true; });
  kernel.bus().publish(Forgive{1});
  EXPECT_TRUE(was_delivered);
}

TEST(Kernel, TimerAndSubscriptionMayOutliveTheKernel) {
  auto kernel = std::make_unique<Kernel>(nullptr);
  Timer timer = kernel->scheduler().every(1s, Priority::low, [] {});
  Subscription subscription = kernel->bus().on<Forgive>([](const Forgive&) {});
  kernel.reset();
  EXPECT_FALSE(timer.active());
  timer.cancel();
  subscription.disconnect();
}

class LoggingObserver : public Observer {
 public:
  void on_call(const Call& call) override {
    lines.emplace_back(std::holds_alternative<call::StopHazard>(call) ? "stop" : "call");
  }
  void on_refusal(Error error) override { lines.emplace_back(token(error)); }
  void on_curves(const Hazard& /*hazard*/, const Radii* radii) override {
    lines.emplace_back(radii->outer == 1.25 ? "1.25" : "other radii");
  }
  void on_delivery(const Event& event) override { lines.emplace_back(topic_of(event)); }
  void on_delivered() override { lines.emplace_back("done"); }
  void on_packet(const Packet& /*packet*/) override { lines.emplace_back("packet"); }

  Lines lines;
};

TEST(Observer, ReceivesCallsCurvesAndDeliveriesInOrder) {
  LoggingObserver observer;
  Kernel kernel(nullptr, &observer);
  Hazards hazards(kernel);
  ASSERT_TRUE(hazards.define(1, {.outer = [](double age) { return age * 10; }}));
  kernel.roster().join(1, {.position = Vec3{}});
  hazards.spawn(1, Vec3{});
  const Subscription stop =
      kernel.bus().on<HazardEntered>([](const HazardEntered& event) { event.hazard.stop(); });
  observer.lines.clear();

  kernel.roster().kill(2);
  kernel.advance(125ms);
  EXPECT_THAT(observer.lines,
              ElementsAre("call", "player_not_found", "call", "1.25", "Hazard.Entered", "stop", "packet",
                          "done", "Hazard.Left", "done", "Hazard.Retired", "done"));
}

}  // namespace
}  // namespace ringfence::test
