// Behaviour that a scenario cannot express. corpus/ tests the rules.

#include "kernel_fixture.hpp"

namespace ringfence::test {
namespace {

using RosterTest = KernelFixture;

TEST_F(RosterTest, ForgiveHandlerMayRemoveTheTeleportedPlayer) {
  add_player(1, {});
  retain_subscription(
      kernel.bus().on<Forgive>([&](const Forgive& event) { kernel.roster().leave(event.player); }));
  EXPECT_TRUE(kernel.roster().teleport(1, {5, 0, 0}));
  EXPECT_EQ(kernel.roster().player(1), nullptr);
}

}  // namespace
}  // namespace ringfence::test
