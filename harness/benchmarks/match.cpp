// Simulates the match on which ci/bench times the harness: 64 players move among 32 ring hazards, with
// position updates at 10 Hz. Prints the number of ops and the CPU time as JSON.
// Usage: match SECONDS ZONES_PER_CLIENT [FILE.trace]

#include <fmt/core.h>

#include <cmath>
#include <cstdio>
#include <ctime>
#include <list>

#include "ringfence/recorder.hpp"
#include "ringfence/ringfence.hpp"
#include "world/random.hpp"

namespace {

using namespace ringfence;
using namespace std::chrono_literals;

constexpr int player_count = 64;
constexpr int hazard_count = 32;
constexpr double map_size = 1000;

/// Game engines store coordinates as floats.
Vec3 round_to_floats(Vec3 point) {
  const auto round_value = [](double value) { return static_cast<double>(static_cast<float>(value)); };
  return {round_value(point.x), round_value(point.y), round_value(point.z)};
}

class Match {
 public:
  Match(Observer* observer, int zone_count) : kernel_(nullptr, observer), hazards_(kernel_, {.up = Up::z}) {
    or_throw(hazards_.define(1, {.inner = 16, .outer = 20}));
    for (int index = 0; index < hazard_count; ++index) hazards_.spawn(1, generate_position());
    std::vector<WatchedZone> zones;
    zones.reserve(static_cast<std::size_t>(zone_count));
    for (int index = 0; index < zone_count; ++index)
      zones.push_back({fmt::format("zone{}", index), generate_zone(index), {}, "in", "out"});
    for (PlayerId player = 1; player <= player_count; ++player) {
      const Vec3 start = generate_position();
      players_.push_back({start, generate_position()});
      kernel_.roster().join(player, {.position = start});
      ZoneService& service = services_.emplace_back(kernel_, player);
      for (const WatchedZone& zone : zones) or_throw(service.create("map", zone));
    }
  }

  /// Moves each player 0.8 units towards its destination, and advances the clock by 100 ms.
  void run_tick() {
    PlayerId player = 0;
    for (auto& [position, destination] : players_) {
      const Vec2 offset{destination.x - position.x, destination.y - position.y};
      const double distance = std::sqrt((offset.x * offset.x) + (offset.y * offset.y));
      if (distance < 2) destination = generate_position();
      position = round_to_floats({position.x + (offset.x / distance * 0.8),
                                  position.y + (offset.y / distance * 0.8), position.x / 500});
      kernel_.roster().move(++player, position);
    }
    kernel_.advance(100ms);
  }

 private:
  struct PlayerState {
    Vec3 position;
    Vec3 destination;
  };

  Vec3 generate_position() {
    return round_to_floats({rng_.next_fraction() * map_size, rng_.next_fraction() * map_size, 0});
  }

  ZoneDefinition generate_zone(int index) {
    const Vec3 origin = generate_position();
    if (index % 3 == 0) return {.position = origin, .radius = 12};
    if (index % 3 == 1)
      return {.shape = Shape::box, .position = origin, .size = {30, 14, 8}, .rotation_degrees = 7.0 * index};
    ZoneDefinition polygon{.shape = Shape::poly};
    for (const Vec2 vertex : {Vec2{0, 0}, {30, 0}, {30, 10}, {20, 12}, {12, 10}, {10, 25}, {4, 28}, {0, 25}})
      polygon.points.push_back({origin.x + vertex.x, origin.y + vertex.y});
    return polygon;
  }

  world::Random rng_{1};
  Kernel kernel_;
  Hazards hazards_;
  std::list<ZoneService> services_;
  std::vector<PlayerState> players_;
};

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 3) throw std::invalid_argument("usage: match SECONDS ZONES_PER_CLIENT [FILE.trace]");
  const std::clock_t start_time = std::clock();
  const int tick_count = std::stoi(argv[1]) * 10;
  std::optional<Recorder> recorder;
  if (argc > 3)
    recorder.emplace(argv[3], [](std::string_view message) { fmt::print(stderr, "{}\n", message); });
  Match match(recorder ? recorder->observer() : nullptr, std::stoi(argv[2]));
  for (int tick = 0; tick < tick_count; ++tick) match.run_tick();
  if (recorder && !recorder->finish()) return 2;
  // Each tick is one move for each player, and one advance.
  fmt::print("{{\"ops\":{},\"cpuSeconds\":{}}}\n", tick_count * (player_count + 1),
             static_cast<double>(std::clock() - start_time) / CLOCKS_PER_SEC);
} catch (const std::exception& error) {
  std::fprintf(stderr, "match: %s\n", error.what());
  return 2;
}
