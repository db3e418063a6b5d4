// Behaviour that a scenario cannot express. corpus/ tests the rules.

#include "kernel_fixture.hpp"

namespace ringfence::test {
namespace {

class ZoneServiceTest : public KernelFixture {
 protected:
  ZoneHandle create_zone(const std::string& id) {
    return service
        ->create("owner", {.id = id, .geometry = cylinder, .enter_event = "in", .exit_event = "out"})
        .value();
  }

  const ZoneDefinition cylinder{.position = Vec3{}, .radius = 5};
  std::optional<ZoneService> service{std::in_place, kernel, 1};
};

TEST_F(ZoneServiceTest, S11_SessionEndRemovesZonesWhileTheServiceExists) {
  EXPECT_EQ(service->create("owner", {.id = "a", .geometry = cylinder}).error(), Error::player_not_found);
  add_player(1, {});
  const ZoneHandle handle = create_zone("a");
  kernel.advance(100ms);
  kernel.roster().leave(1);
  EXPECT_EQ(service->remove("owner", handle).error(), Error::player_not_found);
  EXPECT_EQ(service->stop_owner("owner").error(), Error::player_not_found);
  EXPECT_EQ(service->poll().error(), Error::player_not_found);
  add_player(1, {});
  EXPECT_EQ(service->contains("owner", handle).error(), Error::zone_not_found);
  EXPECT_EQ(kernel.scheduler().next_due(), never);
  EXPECT_THAT(drain_events(), ElementsAre("Zone.Enter 1"));
}

TEST_F(ZoneServiceTest, S12_HandlerMayPollAndEndTheSession) {
  add_player(1, {});
  create_zone("a");
  create_zone("b");
  retain_subscription(kernel.bus().on<ZoneEnter>([&](const ZoneEnter&) {
    service->poll();
    kernel.roster().leave(1);
  }));
  kernel.advance(1s);
  EXPECT_THAT(drain_events(), ElementsAre("Zone.Enter 1"));
}

}  // namespace
}  // namespace ringfence::test
