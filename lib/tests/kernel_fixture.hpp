#pragma once

#include <gmock/gmock.h>

#include <ringfence/ringfence.hpp>
#include <string>
#include <utility>
#include <vector>

namespace ringfence::test {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;
using Lines = std::vector<std::string>;

/// A kernel that logs its warnings, and logs each hazard, zone and effect event as "<topic> <player>".
class KernelFixture : public testing::Test {
 protected:
  KernelFixture() {
    for (const char* family : {"Hazard.*", "Zone.*", "Effect.*"}) {
      retain_subscription(kernel.bus().subscribe(
          family, [this](const Event& event) { events_.push_back(format_event(event)); }));
    }
  }

  /// Keeps `subscription` connected until the end of the test.
  void retain_subscription(Subscription subscription) { subscriptions_.push_back(std::move(subscription)); }
  void add_player(PlayerId player, Vec3 position) {
    ASSERT_TRUE(kernel.roster().join(player, {.position = position}));
  }
  /// Returns the events that were logged since the previous call.
  Lines drain_events() { return std::exchange(events_, {}); }

  Lines warnings;
  Kernel kernel{[this](std::string_view message) { warnings.emplace_back(message); }};

 private:
  static std::string format_event(const Event& event) {
    std::string line(topic_of(event));
    std::visit(
        [&](const auto& alternative) {
          if constexpr (requires { alternative.player; })
            line.append(" ").append(std::to_string(alternative.player));
        },
        event);
    return line;
  }

  Lines events_;
  std::vector<Subscription> subscriptions_;
};

}  // namespace ringfence::test
