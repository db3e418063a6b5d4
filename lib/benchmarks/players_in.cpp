// `players_in`, compared with a loop over `contains_player`. The loop only collects ids, whereas
// `players_in` also describes each player and sorts the list.

#include <fmt/format.h>

#include "comparison.hpp"
#include "suites.hpp"
#include "test_data.hpp"

namespace ringfence::bench {
namespace {

Workload create_players_in_workload(double zone_radius) {
  constexpr PlayerId player_count = 10'000;
  std::mt19937 rng(1);
  const auto kernel = std::make_shared<Kernel>(nullptr);
  for (PlayerId id = 0; const Vec3 position : generate_points(rng, player_count, 4000))
    kernel->roster().join(id++, {.position = position, .name = "player"});
  const Zone zone =
      or_throw(Zone::prepare({.shape = Shape::poly, .points = make_ring(32, zone_radius, 0.9)}));

  // A sum of squares, so that the checksum does not depend on the order of the players.
  const auto run_library = [kernel, zone] {
    std::uint64_t checksum = 0;
    for (const PlayerInZone& entry : or_throw(players_in(*kernel, zone)))
      checksum += static_cast<std::uint64_t>(entry.player * entry.player);
    return checksum;
  };
  const auto run_loop = [kernel, zone] {
    std::uint64_t checksum = 0;
    for (PlayerId id = 0; id < player_count; ++id) {
      if (contains_player(*kernel, id, zone)) checksum += static_cast<std::uint64_t>(id * id);
    }
    return checksum;
  };
  return {1, {run_library, run_loop}};
}

void register_players_in_comparison(const std::string& title, double zone_radius, double target_ratio) {
  register_comparison({.name = fmt::format("players/radius:{}", zone_radius),
                       .row_title = title,
                       .peer_names = {"loop"},
                       .target_ratio = target_ratio,
                       .create_workload = [=] { return create_players_in_workload(zone_radius); }});
}

}  // namespace

void register_players_in_benchmarks() {
  for (const double zone_radius : {75.0, 240.0})
    register_players_in_comparison("`players_in` of 10,000 players: 0.1%, 1% inside", zone_radius, 5);
  register_players_in_comparison("The same with 10% inside", 750, 0);
}

}  // namespace ringfence::bench
