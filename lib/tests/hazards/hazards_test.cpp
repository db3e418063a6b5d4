// Behaviour that a scenario cannot express. corpus/ tests the rules.

#include "hazards/hazards_fixture.hpp"

namespace ringfence::test {
namespace {

using HazardsTest = HazardsFixture;

TEST_F(HazardsTest, H5_HandleIsValidAfterRetirement) {
  kernel.roster().place_entity(9, {1, 2, 3});
  const Hazard hazard = hazards->spawn(1, FollowEntity{9}, {.seed = 0.5}).value();
  add_player(4, {1, 2, 3});
  kernel.roster().place_entity(9, {2, 2, 3});
  hazards->sweep();
  EXPECT_THAT(hazard.occupants(), ElementsAre(4));
  EXPECT_THAT(hazards->live(), ElementsAre(hazard));

  hazard.stop();
  EXPECT_FALSE(hazard.live());
  EXPECT_THAT(hazard.occupants(), IsEmpty());
  EXPECT_EQ(hazard.serial(), 1);
  EXPECT_EQ(hazard.id(), 1);
  EXPECT_EQ(std::get<FollowEntity>(hazard.anchor()).entity, 9);
  EXPECT_EQ(hazard.origin().x, 1);
  EXPECT_EQ(hazard.seed(), 0.5);
  EXPECT_EQ(hazard.spawned(), 0s);
  EXPECT_EQ(hazard.runs_out(), never);
}

TEST_F(HazardsTest, H9_TimerRunsOnlyWhileAHazardIsLive) {
  EXPECT_EQ(kernel.scheduler().next_due(), never);
  const Hazard hazard = spawn_hazard();
  EXPECT_EQ(kernel.scheduler().next_due(), 125ms);
  hazard.stop();
  EXPECT_EQ(kernel.scheduler().next_due(), never);
}

TEST_F(HazardsTest, HandlerMayDestroyTheSystem) {
  add_player(1, {});
  add_player(2, {});
  const Hazard hazard = spawn_hazard();
  retain_subscription(kernel.bus().on<HazardEntered>([&](const HazardEntered&) { hazards.reset(); }));
  kernel.advance(1s);
  hazard.stop();
  kernel.roster().leave(1);
  EXPECT_THAT(drain_events(), ElementsAre("Hazard.Entered 1"));
}

TEST_F(HazardsTest, ExceptionFromSendBecomesAWarning) {
  Hazards offline_hazards(kernel, {.send = [](const Packet&) { throw std::runtime_error("send failure"); }});
  ASSERT_TRUE(offline_hazards.define(1, {.outer = 5}));
  offline_hazards.spawn(1, Vec3{})->stop();
  EXPECT_THAT(drain_events(), ElementsAre("Hazard.Spawned", "Hazard.Retired"));
  EXPECT_EQ(warnings, Lines(2, "sending a packet threw: send failure"));
}

TEST_F(HazardsTest, ConstructorThrowsOnInvalidOptions) {
  EXPECT_THROW(Hazards(kernel, {.tick_rate = 0}), std::invalid_argument);
  EXPECT_THROW(Hazards(kernel, {.tick_rate = 1001}), std::invalid_argument);
  EXPECT_THROW(Hazards(kernel, {.first_serial = 0}), std::invalid_argument);
}

}  // namespace
}  // namespace ringfence::test
