// Behaviour that a scenario cannot express. corpus/ tests the rules.

#include "hazards/hazards_fixture.hpp"

namespace ringfence::test {
namespace {

class EffectsTest : public HazardsFixture {
 protected:
  std::optional<Effects> effects{kernel};
};

TEST_F(EffectsTest, E1_TickHandlerReceivesOnlyItsEffectAndMayRemoveIt) {
  std::vector<std::int64_t> stacks;
  ASSERT_TRUE(effects->define("chill", {.tick_seconds = 1}));
  ASSERT_TRUE(
      effects->define("burn", {.tick_seconds = 1, .max_stacks = 3, .on_tick = [&](const EffectTick& tick) {
                                 stacks.push_back(tick.stacks);
                                 if (stacks.size() == 3) effects->remove(tick.player, "burn");
                               }}));
  add_player(1, {});
  for (const char* effect : {"chill", "burn", "burn"}) effects->apply(1, effect);
  kernel.advance(10s);
  EXPECT_THAT(stacks, ElementsAre(1, 2, 2));
}

TEST_F(EffectsTest, E3_HandlerMayStopTheHazardDuringLink) {
  ASSERT_TRUE(effects->define("burn", {.tick_seconds = 1}));
  add_player(1, {});
  add_player(2, {});
  const Hazard hazard = spawn_hazard();
  hazards->sweep();
  retain_subscription(kernel.bus().on<EffectApplied>([&](const EffectApplied&) { hazard.stop(); }));
  ASSERT_TRUE(effects->link(*hazards, 1, "burn"));
  EXPECT_EQ(effects->stacks(1, "burn"), 0);
  EXPECT_EQ(effects->stacks(2, "burn"), 0);
}

TEST_F(EffectsTest, TickHandlerMayDestroyTheSystem) {
  ASSERT_TRUE(effects->define(
      "burn",
      {.tick_seconds = 1, .delay_first_tick = true, .on_tick = [&](const EffectTick&) { effects.reset(); }}));
  add_player(1, {});
  effects->apply(1, "burn");
  kernel.advance(10s);
  EXPECT_THAT(drain_events(), ElementsAre("Effect.Applied 1", "Effect.Tick 1"));
}

}  // namespace
}  // namespace ringfence::test
