// Behaviour that a scenario cannot express. corpus/ tests the rules.

#include "hazards/hazards_fixture.hpp"

namespace ringfence::test {
namespace {

using SweepTest = HazardsFixture;

TEST_F(SweepTest, H13_CurveMayStopItsHazardAndThenThrow) {
  ASSERT_TRUE(hazards->define(2, {.outer = [&](double) -> double {
                                hazards->live().front().stop();
                                throw std::runtime_error("curve failure");
                              }}));
  add_player(1, {});
  spawn_hazard(2);
  hazards->sweep();
  EXPECT_THAT(drain_events(), ElementsAre("Hazard.Retired"));
  EXPECT_THAT(warnings, ElementsAre("a curve of hazard id 2 threw: curve failure"));
}

TEST_F(SweepTest, H15_TeleportBreaksThePathBeforeForgiveIsDelivered) {
  add_player(1, {-20, 0, 0});
  add_player(2, {99, 0, 0});
  spawn_hazard();
  hazards->sweep();
  retain_subscription(kernel.bus().on<SessionEnd>([&](const SessionEnd&) {
    kernel.roster().teleport(1, {20, 0, 0});
    hazards->sweep();
  }));
  kernel.roster().leave(2);
  EXPECT_THAT(drain_events(), IsEmpty());
}

TEST_F(SweepTest, H15_ForgivePublishedByTheGameBreaksThePath) {
  add_player(1, {-20, 0, 0});
  spawn_hazard();
  hazards->sweep();
  kernel.bus().publish(Forgive{1});
  kernel.roster().move(1, {20, 0, 0});
  hazards->sweep();
  EXPECT_THAT(drain_events(), IsEmpty());
}

TEST_F(SweepTest, H22_NestedSweepDoesNothing) {
  add_player(1, {});
  spawn_hazard();
  retain_subscription(kernel.bus().on<HazardEntered>([&](const HazardEntered&) {
    kernel.roster().move(1, {50, 0, 0});
    hazards->sweep();
  }));
  hazards->sweep();
  EXPECT_THAT(drain_events(), ElementsAre("Hazard.Entered 1"));
}

}  // namespace
}  // namespace ringfence::test
