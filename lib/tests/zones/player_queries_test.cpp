// Behaviour that a scenario cannot express. corpus/ tests the rules.

#include "kernel_fixture.hpp"

namespace ringfence::test {
namespace {

class PlayerQueriesTest : public KernelFixture {
 protected:
  const ZoneDefinition cylinder{.position = Vec3{}, .radius = 5};
};

TEST_F(PlayerQueriesTest, V1_ResultConvertsToTrueOnlyForAPlayerInside) {
  const Zone zone = Zone::prepare(cylinder).value();
  add_player(1, {});
  add_player(2, {50, 0, 0});
  EXPECT_TRUE(contains_player(kernel, 1, zone));
  EXPECT_FALSE(contains_player(kernel, 2, zone));
  EXPECT_FALSE(contains_player(kernel, 2, zone).refused());
  EXPECT_FALSE(contains_player(kernel, 3, zone));
  EXPECT_EQ(contains_player(kernel, 3, zone).error(), Error::player_not_found);
}

TEST_F(PlayerQueriesTest, V3_ResultContainsTheReportedSpeed) {
  add_player(1, {});
  kernel.roster().move(1, {1, 0, 0}, {.speed = 7});
  EXPECT_EQ(players_in(kernel, Zone::prepare(cylinder).value())->at(0).speed, 7);
}

}  // namespace
}  // namespace ringfence::test
