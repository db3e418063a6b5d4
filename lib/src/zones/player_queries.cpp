#include "ringfence/zones/validation.hpp"

#include <tuple>

#include "kernel/kernel_access.hpp"
#include "zones/prepared_zone.hpp"

namespace ringfence {

using namespace detail;

namespace {

constexpr double max_fresh_age_ms = 2000;

double get_age_ms(const Reading& reading, Time now) {
  return static_cast<double>((now - reading.taken).count()) / 1e6;
}

/// Validates every field of `query`, and applies its transform and grace to `zone`.
Result<TransformedZone> transform_zone(const Zone& zone, const PlayerQuery& query) {
  const ZoneQuery zone_query{query.grace, query.origin, query.rotation_degrees};
  if (const auto error = validate_query(zone_query, zone.get_prepared().attach))
    return tl::unexpected(*error);
  const double max_age_ms = query.max_age_ms.value_or(0);
  if (!std::isfinite(max_age_ms) || max_age_ms < 0) return tl::unexpected(Error::invalid_max_age);
  if (query.limit.value_or(1) < 1) return tl::unexpected(Error::invalid_limit);
  return TransformedZone(zone.get_prepared(), zone_query);
}

Answer test_player(const TransformedZone& zone, const Player& player, const PlayerQuery& query, Time now) {
  if (query.bucket && *query.bucket != player.bucket) return false;
  if (!player.reading) return tl::unexpected(Error::position_unknown);
  if (query.max_age_ms && get_age_ms(*player.reading, now) > *query.max_age_ms)
    return tl::unexpected(Error::position_stale);
  return zone.contains(player.reading->position);
}

struct PlayerMatch {
  double distance;
  PlayerId id;
  const Player* player;
};

PlayerInZone make_result(const PlayerMatch& match, Time now) {
  const Reading& reading = *match.player->reading;
  const double age = get_age_ms(reading, now);
  return {
      .player = match.id,
      .bucket = match.player->bucket,
      .distance = match.distance,
      .fresh = age <= max_fresh_age_ms,
      .age_ms = age,
      .name = match.player->name,
      .position = reading.position,
      .heading_degrees = reading.yaw_degrees,
      .speed = reading.speed,
  };
}

}  // namespace

Answer contains_player(const Kernel& kernel, PlayerId player, const Zone& zone, const PlayerQuery& query) {
  const Result<TransformedZone> transformed = transform_zone(zone, query);
  if (!transformed) return tl::unexpected(transformed.error());
  const Player* state = kernel.roster().player(player);
  if (state == nullptr) return tl::unexpected(Error::player_not_found);
  return test_player(*transformed, *state, query, kernel.now());
}

Result<std::vector<PlayerInZone>> players_in(const Kernel& kernel, const Zone& zone,
                                             const PlayerQuery& query) {
  const Result<TransformedZone> transformed = transform_zone(zone, query);
  if (!transformed) return tl::unexpected(transformed.error());

  std::vector<PlayerMatch> matches;
  const Vec2 origin = to_xy(transformed->get_origin());
  const double radius = transformed->get_bounding_radius();
  for (const PlayerSlot& slot : KernelAccess::get_player_slots(kernel.roster())) {
    if (squared_length(slot.position - origin) > radius * radius) continue;
    if (!test_player(*transformed, *slot.player, query, kernel.now())) continue;
    matches.push_back(
        {length(slot.player->reading->position - transformed->get_origin()), slot.id, slot.player});
  }

  const auto get_sort_key = [](const PlayerMatch& match) { return std::tie(match.distance, match.id); };
  if (query.limit && *query.limit < std::ssize(matches)) {
    std::ranges::nth_element(matches, matches.begin() + *query.limit, {}, get_sort_key);
    matches.erase(matches.begin() + *query.limit, matches.end());
  }
  std::ranges::sort(matches, {}, get_sort_key);
  std::vector<PlayerInZone> results;
  results.reserve(matches.size());
  for (const PlayerMatch& match : matches) results.push_back(make_result(match, kernel.now()));
  return results;
}

}  // namespace ringfence
