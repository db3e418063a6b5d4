#include "zones/tracked_zone.hpp"

#include <limits>
#include <utility>

#include "zones/segment_intersection.hpp"

namespace ringfence {

using namespace detail;

namespace {

constexpr double near_distance = ZoneService::near_distance;

/// Returns the body that `attach` selects. The `generation` of the result is not set.
Instance get_followed_instance(const Attach& attach, PlayerId local_player) {
  if (attach.entity.value_or(0) != 0) return {Instance::Of::entity, *attach.entity};
  return {Instance::Of::player, attach.entity ? local_player : *attach.player};
}

}  // namespace

double hysteresis_of(const Zone& zone, std::optional<double> requested) {
  if (requested && !std::isnan(*requested)) return std::clamp(*requested, 0.05, 10.0);
  // The square of this is finite. Without a limit, no player could exit a zone whose radius has overflowed.
  constexpr double max_hysteresis = 1e154;
  return std::clamp(zone.bounds().radius * 0.08, 0.25, max_hysteresis);
}

std::optional<ZoneQuery> placement_of(const Zone& zone, const Roster& roster, PlayerId local_player) {
  if (!zone.attach()) return ZoneQuery{};
  const Attach& attach = *zone.attach();
  const Instance followed = get_followed_instance(attach, local_player);
  const Body* body = roster.body(followed.of, followed.id);
  if (body == nullptr) return std::nullopt;

  ZoneQuery query;
  Vec3 offset = attach.offset;
  if (attach.follow_heading) {
    if (!std::isfinite(body->yaw_degrees)) return std::nullopt;
    query.rotation_degrees = body->yaw_degrees;
    offset = RotationZ::from_difference(zone.rotation_degrees(), body->yaw_degrees).apply(offset);
  }
  query.origin = filter_finite(body->position + offset);
  return query.origin ? std::optional(query) : std::nullopt;
}

TrackedZone::TrackedZone(ZoneHandle zone_handle, std::string_view zone_owner, const WatchedZone& definition,
                         Zone zone)
    : handle(zone_handle),
      owner(zone_owner),
      id(definition.id),
      enter_event(definition.enter_event),
      exit_event(definition.exit_event),
      detects_crossings(definition.crossings),
      zone_(std::move(zone)),
      hysteresis_(hysteresis_of(zone_, definition.hysteresis)) {}

CircleArray::Circle TrackedZone::get_bounding_circle(std::size_t index) const {
  const PreparedZone& zone = zone_.get_prepared();
  const bool must_always_test = inside || zone.attach || detects_crossings;
  return CircleArray::make_circle(
      to_xy(zone.anchor),
      must_always_test ? std::numeric_limits<double>::infinity() : near_distance + zone.bounding_radius,
      index);
}

TrackedZone::PollResult TrackedZone::test_path(const Roster& roster, PlayerId local_player, Vec3 position,
                                               std::uint64_t skipped_poll_count) {
  PollResult result = test_position(roster, local_player, position);
  const std::optional<ZoneQuery> placement = placement_of(zone_, roster, local_player);
  if (!placement) {
    previous_poll_.reset();
    return result;
  }
  const std::optional<Vec3> from = update_segment_start(roster, local_player, position, skipped_poll_count);
  if (!from || inside || result.inside) return result;
  const PreparedZone& zone = zone_.get_prepared();
  const ZoneTransform transform(zone.anchor, zone.rotation_degrees, *placement);
  result.crossed = zone.attach ? intersects_segment(zone, transform.apply_inverse(*from),
                                                    transform.apply_inverse(position))
                               : intersects_segment(zone, *from, position);
  return result;
}

std::optional<Vec3> TrackedZone::update_segment_start(const Roster& roster, PlayerId local_player,
                                                      Vec3 position, std::uint64_t skipped_poll_count) {
  PreviousPoll current{position, {skipped_poll_count, roster.player(local_player)->path_generation}};
  const Body* body = nullptr;
  if (zone_.attach()) {
    const Instance followed = get_followed_instance(*zone_.attach(), local_player);
    body = roster.body(followed.of, followed.id);
    current.relative_position = position - body->position;
    current.generations[2] = body->generation;
    if (followed.of == Instance::Of::player)
      current.generations[3] = roster.player(followed.id)->path_generation;
  }
  const std::optional<PreviousPoll> previous = std::exchange(previous_poll_, current);
  if (!previous || previous->generations != current.generations) return std::nullopt;
  return body != nullptr ? body->position + previous->relative_position : previous->relative_position;
}

TrackedZone::PollResult TrackedZone::test_position(const Roster& roster, PlayerId local_player,
                                                   Vec3 position) const {
  const PreparedZone& zone = zone_.get_prepared();
  const double grace = inside ? hysteresis_ : 0;
  const auto is_near = [&](Vec3 origin) {
    return length(to_xy(position - origin)) <= near_distance + zone.bounding_radius;
  };
  if (!zone.attach) return {zone.is_within_distance(position, get_max_distance(grace)), is_near(zone.anchor)};

  std::optional<ZoneQuery> query = placement_of(zone_, roster, local_player);
  if (!query) return {};
  query->grace = grace;
  return {TransformedZone(zone, *query).contains(position), is_near(*query->origin)};
}

}  // namespace ringfence
