// A separate executable, because it replaces the global operator new.

#include <gtest/gtest.h>

#include <cstdlib>
#include <ringfence/ringfence.hpp>

namespace {
std::size_t allocation_count = 0;
}

void* operator new(std::size_t size) {
  ++allocation_count;
  void* memory = std::malloc(size);
  return memory != nullptr ? memory : throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

namespace ringfence {
namespace {

using namespace std::chrono_literals;

TEST(Allocation, SteadyStateSweepsAndPollsDoNotAllocate) {
  Kernel kernel(nullptr);
  Hazards hazards(kernel);
  ZoneService service(kernel, 0);
  for (PlayerId player = 0; player < 50; ++player) kernel.roster().join(player, {.position = Vec3{}});
  ASSERT_TRUE(hazards.define(1, {.inner = 2, .outer = [](double) { return 5.0; }}));
  for (int count = 0; count < 20; ++count) hazards.spawn(1, Vec3{});
  const std::string long_name(40, 'x');
  const ZoneDefinition triangle{.shape = Shape::poly, .points = {{0, -5}, {5, 0}, {0, 5}}};
  ASSERT_TRUE(service.create(
      "owner", {.id = long_name, .geometry = triangle, .enter_event = long_name, .exit_event = long_name}));

  int hazard_event_count = 0;
  int zone_event_count = 0;
  const Subscription hazard_subscription =
      kernel.bus().subscribe("Hazard.*", [&](const Event&) { ++hazard_event_count; });
  const Subscription zone_subscription =
      kernel.bus().subscribe("Zone.*", [&](const Event&) { ++zone_event_count; });
  const auto enter_leave_and_cross = [&] {
    for (const double x : {3.0, 9.0, -9.0}) {
      for (PlayerId player = 0; player < 50; ++player) kernel.roster().move(player, {x, 0, 0});
      kernel.advance(250ms);
    }
  };
  enter_leave_and_cross();

  const std::size_t initial_allocation_count = allocation_count;
  for (int iteration = 0; iteration < 9; ++iteration) enter_leave_and_cross();
  EXPECT_EQ(allocation_count, initial_allocation_count);
  EXPECT_GT(initial_allocation_count, 0U);
  EXPECT_EQ(hazard_event_count, 10 * 50 * 20 * 4);
  EXPECT_EQ(zone_event_count, 10 * 2);
}

TEST(Allocation, StripIndexAndRepeatedPolygonPollsDoNotAllocate) {
  Kernel kernel(nullptr);
  Hazards hazards(kernel);
  ZoneService service(kernel, 0);
  ASSERT_TRUE(hazards.define(1, {.outer = 2}));
  for (int index = 0; index < 200; ++index) {
    kernel.roster().join(index, {.position = Vec3{index * 20.0, 0, 0}});
    hazards.spawn(1, Vec3{index * 40.0, 0, 0});
  }
  ASSERT_TRUE(service.create(
      "owner", {.id = "a", .geometry = {.shape = Shape::poly, .points = {{-1, -5}, {5, 0}, {-1, 5}}}}));
  kernel.advance(1s);

  const std::size_t initial_allocation_count = allocation_count;
  kernel.advance(1s);
  for (int count = 0; count < 10'000; ++count) service.poll();
  EXPECT_EQ(allocation_count, initial_allocation_count);
  EXPECT_TRUE(service.contains("owner", 1));
}

}  // namespace
}  // namespace ringfence
