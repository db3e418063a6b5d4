// The broad phase must not change any result, even for extreme or non-finite values.

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "edge_case_generator.hpp"

namespace ringfence::test {
namespace {

class BroadPhaseTest : public SimdTargetTest {
 protected:
  struct Map {
    double width;
    double offset;
  };

  static constexpr std::array<Map, 8> maps{
      {{4000, 0}, {60, 0}, {1e-3, 0}, {4000, 1e7}, {4000, 1e16}, {1e19, 0}, {1e38, 3.3e38}, {1e307, 1e308}}};

  Vec3 generate_position(Map map) {
    if (rng.draw_one_in(100)) return {rng.draw_signed_unit() * 1e30, rng.draw_signed_unit() * 1.7e308, 0};
    return {map.offset + rng.draw_signed_unit() * map.width,
            rng.draw_signed_unit() * map.width * aspect_ratio, rng.choose({0, 0, 0, 6, 7})};
  }

  Band generate_band(Map map) {
    const double radius = map.width / 200;
    if (rng.draw_one_in(10)) {
      const auto generate_extreme_radius = [&] {
        return rng.choose({0, -1, map.width, 1e39, 1e200, infinity, -infinity, std::nan("")});
      };
      return {generate_position(map), generate_extreme_radius(), generate_extreme_radius(), 6, Up::z};
    }
    return {generate_position(map), radius * rng.choose({0, 0.8, 1}), radius, 6, Up::z};
  }

  /// Returns a position a short step from `from`. With `allow_long_move`, returns one on the boundary of a
  /// band or at a random point of `map`.
  Vec3 generate_next_position(Vec3 from, const std::vector<Band>& bands, Map map, bool allow_long_move) {
    if (!allow_long_move) return rng.make_point_at_distance(from, map.width * rng.choose({0, 0, 1e-3, 1e-2}));
    const Band& band = bands[rng.draw_index(bands.size())];
    return rng.draw_one_in(4) ? generate_position(map)
                              : rng.make_point_at_distance(band.anchor, rng.choose({band.inner, band.outer}));
  }

  ZoneDefinition generate_zone(Vec3 position, double size) {
    const ZoneDefinition triangle{
        .shape = Shape::poly,
        .points = {
            {position.x, position.y}, {position.x + size, position.y}, {position.x, position.y + size}}};
    const ZoneDefinition cylinder{.position = position, .radius = size};
    ZoneDefinition zone =
        std::array{triangle, cylinder, ZoneDefinition{.shape = Shape::combo, .zones = {cylinder, triangle}},
                   ZoneDefinition{.shape = Shape::box, .position = position, .size = {size, 2 * size, 9}}}
            .at(rng.draw_index(4));
    if (zone.shape == Shape::poly && rng.draw_one_in(2)) zone.position = Vec3{};
    return Zone::prepare(zone) ? zone : cylinder;
  }

  void expect_sweeps_match_band_tests(Map map, std::size_t hazard_count, std::size_t player_count);

  double aspect_ratio = 1;
};

void BroadPhaseTest::expect_sweeps_match_band_tests(Map map, std::size_t hazard_count,
                                                    std::size_t player_count) {
  using Change = std::tuple<bool, HazardId, PlayerId>;
  Kernel kernel(nullptr);
  Hazards hazards(kernel, {.skip_loop = true, .up = Up::z});
  std::vector<Change> actual;
  const Subscription on_entered = kernel.bus().on<HazardEntered>(
      [&](const HazardEntered& event) { actual.emplace_back(true, event.hazard.id(), event.player); });
  const Subscription on_left = kernel.bus().on<HazardLeft>(
      [&](const HazardLeft& event) { actual.emplace_back(false, event.hazard.id(), event.player); });

  std::vector<Band> bands;
  for (HazardId id = 0; bands.size() < hazard_count; ++id) {
    const Band band = bands.emplace_back(generate_band(map));
    or_throw(hazards.define(id, {.inner = band.inner, .outer = band.outer}));
    or_throw(hazards.spawn(id, band.anchor));
  }
  std::vector<Vec3> positions(player_count);
  for (PlayerId id = 0; Vec3 & position : positions) kernel.roster().join(id++, {.position = position});

  std::set<std::pair<HazardId, PlayerId>> inside;
  for (int sweep = 0; sweep < 4; ++sweep) {
    std::vector<Vec3> previous_positions = positions;
    for (PlayerId id = 0; Vec3 & position : positions) {
      position =
          generate_next_position(position, bands, map, sweep == 0 || (sweep > 1 && rng.draw_one_in(40)));
      kernel.roster().move(id++, position);
    }
    if (sweep == 0) previous_positions = positions;
    std::vector<Change> expected;
    for (HazardId id = 0; const Band& band : bands) {
      for (std::size_t index = 0; index < player_count; ++index) {
        const auto player = static_cast<PlayerId>(index);
        if (in_band(positions[index], band)) {
          if (inside.emplace(id, player).second) expected.emplace_back(true, id, player);
        } else if (inside.erase({id, player}) == 1) {
          expected.emplace_back(false, id, player);
        } else if (segment_crosses_band(previous_positions[index], positions[index], band)) {
          expected.insert(expected.end(), {{true, id, player}, {false, id, player}});
        }
      }
      ++id;
    }
    hazards.sweep();
    ASSERT_EQ(std::exchange(actual, {}), expected) << "sweep " << sweep << ", map width " << map.width;
  }
}

TEST_P(BroadPhaseTest, H14_SweepMatchesBruteForceBandTests) {
  for (const Map map : maps) {
    aspect_ratio = rng.choose({1, 0.5, 2, 0});
    expect_sweeps_match_band_tests(map, 20, 1 + rng.draw_index(50));
    expect_sweeps_match_band_tests(map, 130, 200 + rng.draw_index(50));
  }
}

TEST_P(BroadPhaseTest, S3_PollMatchesBruteForceZoneTests) {
  for (const Map map : maps) {
    Kernel kernel(nullptr);
    kernel.roster().join(1, {.position = Vec3{}});
    ZoneService service(kernel, 1, {.skip_loop = true});
    std::map<std::string, std::pair<ZoneHandle, Zone>> zones;
    for (int poll = 0; poll < 200; ++poll) {
      const std::string id = std::to_string(rng.draw_index(40));
      const ZoneDefinition geometry = generate_zone(generate_position(map), rng.choose({1, 30, 1000}));
      zones.insert_or_assign(
          id, std::pair(or_throw(service.create("owner", {.id = id, .geometry = geometry, .hysteresis = 10})),
                        or_throw(Zone::prepare(geometry))));
      const Bounds& target_bounds =
          std::next(zones.begin(), static_cast<int>(rng.draw_index(zones.size())))->second.second.bounds();
      for (const double distance : {target_bounds.radius * rng.draw_signed_unit(),
                                    target_bounds.radius + rng.choose({0, 9, 10, 70})}) {
        const Vec3 position = rng.make_point_at_distance(target_bounds.centre, distance);
        std::map<ZoneHandle, bool> expected;
        for (const auto& [handle, zone] : zones | std::views::values)
          expected[handle] = static_cast<bool>(
              zone.contains(position, {.grace = service.contains("owner", handle) ? 10.0 : 0}));
        if (!std::isfinite(position.x) || !std::isfinite(position.y)) continue;
        kernel.roster().move(1, position);
        service.poll();
        for (const auto& [handle, inside] : expected)
          ASSERT_EQ(static_cast<bool>(service.contains("owner", handle)), inside);
      }
    }
  }
}

TEST_P(BroadPhaseTest, V2_PlayersInMatchesContainsPlayer) {
  Kernel kernel(nullptr);
  constexpr PlayerId id_stride = PlayerId{1} << 56;
  std::size_t result_count = 0;
  for (int iteration = 0; iteration < 200; ++iteration) {
    const Map map = maps.at(rng.draw_index(maps.size()));
    const Zone zone = or_throw(Zone::prepare(generate_zone(generate_position(map), rng.choose({1, 30}))));
    PlayerQuery query{.grace = rng.choose({0, 5, 2000})};
    if (rng.draw_one_in(2)) query.origin = generate_position(maps.at(rng.draw_index(maps.size())));
    if (rng.draw_one_in(2)) query.rotation_degrees = rng.draw_signed_unit() * 180;
    const Vec3 centre = query.origin.value_or(zone.bounds().centre);
    std::set<PlayerId> expected;
    for (PlayerId id = -20 * id_stride; id < 20 * id_stride; id += id_stride) {
      if (rng.draw_one_in(3)) kernel.roster().leave(id);
      if (rng.draw_one_in(2)) kernel.roster().join(id, {.position = Vec3{}});
      kernel.roster().move(id, rng.make_point_at_distance(centre, (zone.bounds().radius + query.grace) *
                                                                      rng.choose({0, 1, 1, 3, infinity})));
      if (contains_player(kernel, id, zone, query)) expected.insert(id);
    }
    const std::vector<PlayerInZone> results = or_throw(players_in(kernel, zone, query));
    ASSERT_EQ(results.size(), expected.size());
    for (const PlayerInZone& entry : results) ASSERT_EQ(expected.erase(entry.player), 1U);
    result_count += results.size();
  }
  EXPECT_GT(result_count, 500U);
}

TEST(OccupancyIndex, H17_SessionEndPublishesLeftForEveryOccupiedHazard) {
  Kernel kernel(nullptr);
  Hazards hazards(kernel, {.skip_loop = true});
  or_throw(hazards.define(1, {.outer = 3}));
  std::vector<std::pair<std::uint64_t, PlayerId>> actual;
  const Subscription on_left = kernel.bus().on<HazardLeft>(
      [&](const HazardLeft& event) { actual.emplace_back(event.hazard.ordinal(), event.player); });
  EdgeCaseGenerator rng(1);
  std::size_t left_event_count = 0;
  for (int iteration = 0; iteration < 3; ++iteration) {
    for (PlayerId id = 0; id < 30; ++id) {
      kernel.roster().join(id, {.position = Vec3{rng.draw_signed_unit() * 20, 0, 0}});
      hazards.spawn(1, Vec3{rng.draw_signed_unit() * 20, 0, 0});
    }
    hazards.sweep();
    for (PlayerId id = 0; id < 30; ++id) {
      if (rng.draw_one_in(3)) hazards.live().front().stop();
      decltype(actual) expected;
      for (const Hazard& hazard : hazards.live()) {
        if (std::ranges::binary_search(hazard.occupants(), id)) expected.emplace_back(hazard.ordinal(), id);
      }
      actual.clear();
      kernel.roster().leave(id);
      EXPECT_EQ(actual, expected);
      left_event_count += actual.size();
    }
  }
  EXPECT_GT(left_event_count, 200U);
}

INSTANTIATE_TEST_SUITE_P(, BroadPhaseTest, SimdTargetTest::get_targets(), SimdTargetTest::get_target_name);

}  // namespace
}  // namespace ringfence::test
