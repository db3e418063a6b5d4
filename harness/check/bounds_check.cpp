#include "check/bounds_check.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "world/conversions.hpp"

namespace ringfence::check {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Returns the planar distance from `centre` to the farthest point of `zone`. The C library's trigonometry is
/// acceptable here: the comparison has a wide margin, and the value reaches no trace.
double compute_max_distance(Vec2 centre, const ZoneDefinition& zone) {
  double max_distance = 0;
  if (zone.shape == Shape::combo) {
    for (const ZoneDefinition& child : zone.zones)
      max_distance = std::max(max_distance, compute_max_distance(centre, child));
    return max_distance;
  }
  if (zone.shape == Shape::poly) {
    for (const Vec2 vertex : zone.points)
      max_distance = std::max(max_distance, std::hypot(vertex.x - centre.x, vertex.y - centre.y));
    return max_distance;
  }
  const Vec2 offset{centre.x - zone.position->x, centre.y - zone.position->y};
  if (zone.shape != Shape::box) return std::hypot(offset.x, offset.y) + zone.radius;
  const double angle = std::fmod(zone.rotation_degrees, 360) * std::numbers::pi / 180;
  return std::hypot(std::abs(offset.x * std::cos(angle) + offset.y * std::sin(angle)) + zone.size.x / 2,
                    std::abs(offset.y * std::cos(angle) - offset.x * std::sin(angle)) + zone.size.y / 2);
}

}  // namespace

bool bounds_contain_zone(const transcript::Json& bounds, const transcript::Json& zone) {
  const auto get_number = [&](std::string_view key, double fallback) {
    const transcript::Json* member = bounds.find(key);
    return member != nullptr ? member->number().value_or(std::nan("")) : fallback;
  };
  const auto is_at_most = [](double low, double high, double scale) {
    return low <= high || low <= high + 1e-5 * std::max(scale, 1.0);
  };
  const ZoneDefinition definition = world::to_watched_zone(zone).geometry;
  const Bounds tight = or_throw(Zone::prepare(definition)).bounds();
  const Vec2 centre{get_number("x", std::nan("")), get_number("y", std::nan(""))};
  const double scale =
      std::max({std::abs(tight.centre.x), std::abs(tight.centre.y), std::abs(tight.centre.z), tight.radius});
  return std::isfinite(centre.x + centre.y) &&
         is_at_most(compute_max_distance(centre, definition), get_number("radius", -infinity), scale) &&
         is_at_most(get_number("minZ", -infinity), tight.min_z.value_or(-infinity), scale) &&
         is_at_most(tight.max_z.value_or(infinity), get_number("maxZ", infinity), scale);
}

}  // namespace ringfence::check
