#include "lint/zone_tunneling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "lint/chords.hpp"

namespace ringfence::lint {
namespace {

/// Returns only the fields that the shape uses, so that no other mistake gets into the scenario.
Json make_scenario_zone(const ZoneDefinition& zone) {
  const auto to_array = [](Vec3 point) { return Json::Array{point.x, point.y, point.z}; };
  Json::Object fields{{"shape", std::string(name_of(zone.shape))}};
  Json::Array items;
  if (zone.shape == Shape::combo) {
    std::ranges::transform(zone.zones, std::back_inserter(items), make_scenario_zone);
    fields.push_back({"zones", std::move(items)});
  } else if (zone.shape == Shape::poly) {
    for (const Vec2 vertex : zone.points) items.emplace_back(Json::Array{vertex.x, vertex.y});
    fields.push_back({"points", std::move(items)});
    if (zone.min_z) fields.push_back({"minZ", *zone.min_z});
    if (zone.max_z) fields.push_back({"maxZ", *zone.max_z});
  } else if (zone.shape == Shape::box) {
    fields.insert(fields.end(), {{"position", to_array(*zone.position)},
                                 {"size", to_array(zone.size)},
                                 {"rotation", zone.rotation_degrees}});
  } else {
    fields.insert(fields.end(), {{"position", to_array(*zone.position)}, {"radius", zone.radius}});
    if (zone.max_height) fields.push_back({"maxHeight", *zone.max_height});
  }
  return fields;
}

/// A player's positions at two consecutive polls, `period` apart, on opposite sides of `chord`.
struct TunnelingPath {
  Chord chord;
  Duration period;
  Vec3 from;
  Vec3 to;
};

/// `distance` is signed, and measured from the midpoint.
Vec3 get_chord_point(const Chord& chord, double distance) {
  const Vec2 point = chord.midpoint + chord.direction * distance;
  return {point.x, point.y, chord.z};
}

/// Returns the distance before the chord's midpoint beyond which a client polls at the far period (S4).
double compute_near_distance(const Zone& zone, const Chord& chord) {
  const Vec2 anchor = to_vec2(zone.anchor());
  const double radius =
      ZoneService::near_distance + length(to_vec2(zone.bounds().centre) - anchor) + zone.bounds().radius;
  const double lateral_offset = cross(chord.midpoint - anchor, chord.direction);
  return dot(chord.midpoint - anchor, chord.direction) +
         std::sqrt(radius * radius - lateral_offset * lateral_offset);
}

/// Returns a path that starts at least `lead_distance` before the chord's midpoint and ends past the chord.
std::optional<TunnelingPath> find_path_across(const Zone& zone, const Chord& chord, double lead_distance,
                                              double speed, Duration period) {
  const double travel_distance = speed * to_seconds(period);
  const double margin = travel_distance - lead_distance - chord.width / 2;
  if (margin <= 0) return std::nullopt;
  const auto get_position = [&](double distance) {
    const Vec3 point = get_chord_point(chord, distance);
    const bool can_round = chord.width > 0.01 && margin > 0.01;
    return can_round ? Vec3{round_to_thousandths(point.x), round_to_thousandths(point.y), point.z} : point;
  };
  const TunnelingPath path{chord, period, get_position(-lead_distance - margin / 2),
                           get_position(travel_distance - lead_distance - margin / 2)};
  const bool is_missed =
      zone.contains(get_chord_point(chord, 0)) && !zone.contains(path.from) && !zone.contains(path.to);
  return is_missed ? std::optional(path) : std::nullopt;
}

/// Returns the widest zone that two polls `period` apart can miss. The far period applies only outside the
/// near distance, which the player must cover too.
double compute_max_missed_width(double speed, Duration period) {
  return speed * to_seconds(period) - (period == ZoneService::far_period ? ZoneService::near_distance : 0);
}

/// Returns a path across the narrowest chord that has one.
std::optional<TunnelingPath> find_tunneling_path(const ZoneDefinition& geometry, const Zone& zone,
                                                 double speed, Duration period) {
  const double max_width = compute_max_missed_width(speed, period);
  if (max_width <= 0) return std::nullopt;
  std::vector<Chord> chords;
  add_chords(geometry, max_width, chords);
  std::multimap<double, Chord> chords_by_width;
  for (const Chord& chord : chords) chords_by_width.emplace(chord.width, chord);
  for (Chord chord : chords_by_width | std::views::values) {
    for (const double sign : {1, -1}) {
      chord.direction = chord.direction * sign;
      const double lead_distance =
          period == ZoneService::far_period ? compute_near_distance(zone, chord) : chord.width / 2;
      if (const auto path = find_path_across(zone, chord, lead_distance, speed, period)) return path;
    }
  }
  return std::nullopt;
}

/// Returns a scenario that moves a player along `path`, one step per near period, and expects Zone.Enter.
transcript::Ops make_zone_scenario(Json zone, const TunnelingPath& path) {
  namespace op = transcript::op;
  set_member(zone, "id", "thin");
  set_member(zone, "enterEvent", "in");
  set_member(zone, "exitEvent", "out");
  const transcript::Op advance{op::Advance{to_seconds(ZoneService::near_period)}};
  transcript::Ops ops{
      {op::Join{.player = {1}, .position = world::to_point(path.from)}},
      {op::ZoneCreate{{1}, "lint", std::move(zone)}},
      advance,
      {op::Expect{{.body = transcript::event::ZoneEnter{.player = 1}}, to_seconds(path.period)}}};
  const auto move_count = path.period / ZoneService::near_period;
  for (std::int64_t move = 1; move <= move_count; ++move) {
    const double fraction = static_cast<double>(move) / static_cast<double>(move_count);
    const Vec2 point = to_vec2(path.from) + (to_vec2(path.to) - to_vec2(path.from)) * fraction;
    const Vec3 rounded{round_to_thousandths(point.x), round_to_thousandths(point.y), path.to.z};
    ops.push_back(
        {op::Move{.player = {1}, .position = world::to_point(move == move_count ? path.to : rounded)}});
    ops.push_back(advance);
  }
  return ops;
}

std::string format_zone_fix(const Definition& zone, double speed) {
  const double width = std::max(compute_max_missed_width(speed, ZoneService::near_period),
                                compute_max_missed_width(speed, ZoneService::far_period));
  const bool is_only_prepared = zone.is_in_transcript && !zone.requires_id;
  return fmt::format(
      "make it at least {} across, or {}", round_to_thousandths(width),
      is_only_prepared
          ? "enable crossings wherever a client creates it. This transcript only prepares it; if no client "
            "creates it, give --allow drive_through"
          : R"(enable crossings: {"op":"zone.crossings","player":P,"owner":O,"handle":H} after the create, or in C++ `.crossings = true` in WatchedZone)");
}

}  // namespace

void check_zone_tunneling(const Definition& zone, double speed, Findings& findings) {
  ZoneDefinition geometry = world::to_watched_zone(zone.json).geometry;
  // Entity 0 is the local player, who cannot cross a zone that is attached to them.
  if (geometry.attach && geometry.attach->entity == 0) return;
  geometry.attach.reset();
  const Zone prepared = or_throw(Zone::prepare(geometry));

  auto path = find_tunneling_path(geometry, prepared, speed, ZoneService::near_period);
  if (!path) path = find_tunneling_path(geometry, prepared, speed, ZoneService::far_period);
  if (!path) return;
  const double seconds = to_seconds(path->period);
  std::string period_text;
  if (path->period == ZoneService::far_period)
    period_text =
        fmt::format(", which are {} s apart until a zone is within {}", seconds, ZoneService::near_distance);
  const Chord& chord = path->chord;
  findings.push_back(
      {zone.location, check::drive_through,
       fmt::format(
           "it is {} across at ({}, {}), and at a speed of {} a player covers {} between two polls{}, "
           "so the zone can miss the player",
           round_to_thousandths(chord.width), round_to_thousandths(chord.midpoint.x),
           round_to_thousandths(chord.midpoint.y), speed, round_to_thousandths(speed * seconds), period_text),
       format_zone_fix(zone, speed), make_zone_scenario(make_scenario_zone(geometry), *path)});
}

}  // namespace ringfence::lint
