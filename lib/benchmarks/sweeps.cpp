// The hazard sweep, compared with a C++ port of the original Luau design.

#include <fmt/format.h>

#include <array>

#include "suites.hpp"
#include "sweep_workload.hpp"

namespace ringfence::bench {
namespace {

template <class Fixture>
BatchFunction make_sweep_batch(std::shared_ptr<Fixture> fixture, std::size_t tick_count) {
  fixture->run_tick();  // No player has moved before the first sweep, so it is not timed.
  return [fixture = std::move(fixture), tick_count] {
    for (std::size_t tick = 1; tick < tick_count; ++tick) fixture->run_tick();
    return fixture->run_tick();
  };
}

void register_sweep_row(const std::string& title, double width, bool swept,
                        std::array<double, 3> target_ratios = {}) {
  constexpr std::array<std::size_t, 3> hazard_counts{16, 256, 4096};
  constexpr std::array<std::size_t, 3> player_counts{32, 256, 1024};
  for (std::size_t column = 0; column < hazard_counts.size(); ++column) {
    const std::size_t hazard_count = hazard_counts.at(column);
    const std::size_t player_count = player_counts.at(column);
    const auto create_workload = [=] {
      const auto workload = std::make_shared<const SweepWorkload>(hazard_count, player_count, width);
      const std::size_t tick_count = std::max<std::size_t>(1, (1 << 19) / (hazard_count * player_count));
      return Workload{tick_count,
                      {make_sweep_batch(std::make_shared<LibraryFixture>(workload, swept), tick_count),
                       make_sweep_batch(std::make_shared<BaselineFixture>(workload), tick_count)}};
    };
    register_comparison(
        {.name = fmt::format("sweeps/width:{}/swept:{}/{}x{}", width, swept, hazard_count, player_count),
         .row_title = title,
         .peer_names = {"port"},
         .target_ratio = target_ratios.at(column),
         .create_workload = create_workload});
  }
}

}  // namespace

void register_sweep_benchmarks() {
  register_sweep_row("Sweep of 16x32, 256x256, 4096x1024 hazards by players: map 100 wide", 100, false,
                     {6, 30, 50});
  register_sweep_row("The same on a map 4,000 wide", 4000, false, {10, 120, 500});
  // The rings are stationary, so the port, which has no swept mode, produces the same events.
  register_sweep_row("Swept hazards, map 100 wide", 100, true);
  register_sweep_row("Swept hazards, map 4,000 wide", 4000, true);
}

}  // namespace ringfence::bench
