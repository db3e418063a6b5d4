#pragma once

// Games to record, for the recorder's layer tests and for tests/cli/recorder_test.cpp.

#include "ringfence/recorder.hpp"
#include "ringfence/ringfence.hpp"
#include "test_support.hpp"

namespace ringfence::test {

using namespace std::chrono_literals;

/// In each one-second round, a ring grows over player 7 and a handler stops it. Returns the number of stops.
inline int play_rounds(Kernel& kernel, int round_count) {
  Hazards hazards(kernel);
  or_throw(hazards.define(1, {.outer = [](double age) { return age * 20; }}));
  kernel.roster().join(7, {.position = Vec3{4, 0, 0}});
  int stop_count = 0;
  const Subscription subscription = kernel.bus().on<HazardEntered>([&](const HazardEntered& entered) {
    entered.hazard.stop();
    ++stop_count;
  });
  for (int round = 0; round < round_count; ++round) {
    hazards.spawn(1, Vec3{});
    kernel.advance(1s);
  }
  return stop_count;
}

/// Uses ids, text and durations that a transcript cannot contain directly.
inline void play_with_extreme_values(Kernel& kernel) {
  kernel.jump(1'800'000'000s + 123'456'789ns);  // As in a game whose clock counts from the Unix epoch.
  Hazards hazards(kernel, {.tick_rate = 0.001});
  or_throw(hazards.define(1, {.outer = 5}));
  kernel.roster().place_entity(0, {});
  for (const PlayerId player : {INT64_MAX, 76'561'198'000'000'002, INT64_MIN, 76'561'198'000'000'000,
                                PlayerId{5}, 76'561'198'000'000'001, INT64_MIN + 1, PlayerId{1} << 53})
    kernel.roster().join(player, {.position = Vec3{}, .name = player == 5 ? "caf\xe9" : ""});
  hazards.spawn(1, FollowEntity{0}, {.duration_seconds = 1500});
  kernel.advance(200 * 24h + 1ns);
  hazards.spawn(1, Vec3{});
}

/// Runs 10,000 sweeps in one call.
inline void play_long_advance(Kernel& kernel) {
  Hazards hazards(kernel, {.tick_rate = 1000});
  or_throw(hazards.define(1, {.outer = 5}));
  hazards.spawn(1, Vec3{});
  kernel.advance(10s);
}

class RecordingTest : public TempDirectoryTest {
 protected:
  /// Records `game` to `path`, and returns the result of `Recorder::finish`.
  bool record_game(const std::string& path, const std::function<void(Kernel&)>& game) {
    Recorder recorder(path, [this](std::string_view message) { warnings.emplace_back(message); });
    Kernel kernel(nullptr, recorder.observer());
    game(kernel);
    return recorder.finish();
  }

  /// Records `play_rounds` to rounds.trace, and returns the content of that file.
  std::string record_rounds(int round_count) {
    record_game("rounds.trace", [&](Kernel& kernel) { play_rounds(kernel, round_count); });
    return read_file("rounds.trace");
  }

  /// From the recorders, not from the kernels.
  std::vector<std::string> warnings;
};

}  // namespace ringfence::test
