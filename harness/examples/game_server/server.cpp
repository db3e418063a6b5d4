// A small real-time server with a recorder. `server match.trace 2` records two seconds to match.trace.

#include <cmath>
#include <iostream>
#include <random>
#include <ringfence/recorder.hpp>
#include <ringfence/ringfence.hpp>
#include <thread>
#include <utility>

namespace {

using namespace ringfence;
using namespace std::chrono_literals;

constexpr HazardId fire_ring = 1;
constexpr HazardId mine = 2;
constexpr PlayerId first_player_id = 76'561'198'000'000'001;
constexpr int player_count = 8;

void warn(std::string_view message) { std::cerr << message << '\n'; }

class Arena {
 public:
  explicit Arena(Observer* observer) : kernel_(warn, observer) {
    // Curves can be any callable, even a random one: the recorder stores the values that they return.
    const auto outer_radius = [this](double age) { return 30 * std::sqrt(age) + radius_noise_(rng_); };
    const auto inner_radius = [](double age) { return 30 * std::sqrt(age) - 4; };
    or_throw(hazards_.define(
        fire_ring, {.inner = inner_radius, .outer = outer_radius, .duration_seconds = 0.8, .swept = true}));
    or_throw(hazards_.define(mine, {.outer = 5}));
    const auto on_tick = [this](const EffectTick& tick) { burn_player(tick.player); };
    or_throw(effects_.define("burning", {.tick_seconds = 0.05, .on_tick = on_tick}));
    or_throw(effects_.link(hazards_, fire_ring, "burning"));

    for (int index = 0; index < player_count; ++index)
      kernel_.roster().join(first_player_id + index, {.position = compute_position(index)});
    const ZoneDefinition shop{
        .shape = Shape::box, .position = Vec3{4, 0, 0}, .size = {6, 9, 4}, .rotation_degrees = 25};
    or_throw(zones_.create(
        "shops", {.id = "armoury", .geometry = shop, .enter_event = "open", .exit_event = "close"}));
  }

  void run_frame(Duration elapsed) {
    for (int index = 0; index < player_count; ++index)
      kernel_.roster().move(first_player_id + index, compute_position(index));
    kernel_.advance(elapsed);
  }

  int burn_count = 0;
  int blast_count = 0;

 private:
  [[nodiscard]] Vec3 compute_position(int index) const {
    const double angle = (4 * to_seconds(kernel_.now())) + index;
    return {(4 + index) * std::cos(angle), (4 + index) * std::sin(angle), 0};
  }

  void spawn_mine() { hazards_.spawn(mine, Vec3{mine_coordinate_(rng_), mine_coordinate_(rng_), 0}); }

  /// An event handler may call the library.
  void detonate_mine(const HazardEntered& entered) {
    if (entered.hazard.id() != mine) return;
    ++blast_count;
    entered.hazard.stop();
    hazards_.spawn(fire_ring, entered.hazard.origin());
  }

  void burn_player(PlayerId player) {
    if (++burn_count % 10 == 0) kernel_.roster().respawn(player, {0, 0, 0});
  }

  std::mt19937 rng_{std::random_device()()};
  std::uniform_real_distribution<double> radius_noise_{0, 0.5};
  std::uniform_real_distribution<double> mine_coordinate_{-8, 8};

  Kernel kernel_;
  Hazards hazards_{kernel_, {.tick_rate = 20, .up = Up::z}};
  Effects effects_{kernel_};
  ZoneService zones_{kernel_, first_player_id};
  Subscription mine_subscription_ =
      kernel_.bus().on<HazardEntered>([this](const HazardEntered& entered) { detonate_mine(entered); });
  Timer mine_timer_ = kernel_.scheduler().every(200ms, Priority::normal, [this] { spawn_mine(); });
};

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: server FILE.trace SECONDS");
  Recorder recorder(argv[1], warn);
  Arena arena(recorder.observer());

  using RealClock = std::chrono::steady_clock;
  auto previous = RealClock::now();
  for (const auto end = previous + from_seconds(std::stod(argv[2])); previous < end;) {
    std::this_thread::sleep_for(8ms);
    const auto now = RealClock::now();
    arena.run_frame(now - std::exchange(previous, now));
  }
  std::cout << recorder.path().string() << ": " << arena.blast_count << " blasts, " << arena.burn_count
            << " burns\n";
} catch (const std::exception& error) {
  warn(error.what());
  return 2;
}
