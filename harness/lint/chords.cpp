#include "lint/chords.hpp"

#include <sleef.h>

#include <algorithm>

#include "ringfence/zones/zone.hpp"

namespace ringfence::lint {
namespace {

/// Casts a ray from the midpoint of edge `index` along its normal: left if `side` is 1, right if -1. Returns
/// the chord to the nearest edge if it is shorter than `max_width`, and either that edge is nearly parallel
/// or the polygon's extent along the ray is also below `max_width`.
std::optional<Chord> find_edge_chord(const std::vector<Vec2>& ring, std::size_t index, double side,
                                     double max_width) {
  const Vec2 edge = ring[(index + 1) % ring.size()] - ring[index];
  if (length(edge) == 0) return std::nullopt;
  const Vec2 start = ring[index] + edge * 0.5;
  const Vec2 inward = Vec2{-edge.y, edge.x} * (side / length(edge));

  constexpr double min_facing_cosine = 0.9;
  double width = max_width;
  bool is_facing = false;
  double min_depth = 0;
  double max_depth = 0;
  for (std::size_t other = 0; other < ring.size(); ++other) {
    const Vec2 from = ring[other] - start;
    const Vec2 to = ring[(other + 1) % ring.size()] - start;
    min_depth = std::min(min_depth, dot(from, inward));
    max_depth = std::max(max_depth, dot(from, inward));
    if (other == index || cross(inward, from) * cross(inward, to) > 0) continue;
    const double distance = cross(from, to - from) / cross(inward, to - from);
    if (std::isnan(distance) || distance <= 0 || distance >= width) continue;
    width = distance;
    is_facing = std::abs(cross(inward, to - from)) >= min_facing_cosine * length(to - from);
  }
  if (width >= max_width || (!is_facing && max_depth - min_depth >= max_width)) return std::nullopt;
  return Chord{start + inward * (width / 2), 0, inward, width};
}

}  // namespace

void add_chords(const ZoneDefinition& zone, double max_width, std::vector<Chord>& chords) {
  if (zone.shape == Shape::combo) {
    for (const ZoneDefinition& child : zone.zones) add_chords(child, max_width, chords);
  } else if (zone.shape == Shape::poly) {
    const double z = Zone::prepare(zone)->bounds().centre.z;
    for (std::size_t index = 0; index < zone.points.size(); ++index) {
      // The winding is unknown, so both sides are added. The caller tests each midpoint for containment.
      for (const double side : {1, -1}) {
        if (const auto chord = find_edge_chord(zone.points, index, side, max_width))
          chords.push_back({chord->midpoint, z, chord->direction, chord->width});
      }
    }
  } else {
    const bool is_box = zone.shape == Shape::box;
    const double half_turns = is_box ? std::fmod(zone.rotation_degrees, 360) / 180 : 0;
    const Vec2 x_axis{Sleef_cinz_cospid1_u05purec(half_turns), Sleef_cinz_sinpid1_u05purec(half_turns)};
    const Vec2 centre = to_vec2(*zone.position);
    chords.push_back({centre, zone.position->z, x_axis, is_box ? zone.size.x : 2 * zone.radius});
    chords.push_back(
        {centre, zone.position->z, {-x_axis.y, x_axis.x}, is_box ? zone.size.y : 2 * zone.radius});
  }
}

}  // namespace ringfence::lint
