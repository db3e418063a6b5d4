// The bounding circles of Z9.

#include <limits>

#include "zones/prepared_zone.hpp"

namespace ringfence::detail {
namespace {

/// The result is finite even if `low` or `high` has overflowed, so an anchor is always finite.
double compute_midpoint(double low, double high) {
  constexpr double limit = std::numeric_limits<double>::max();
  return std::max(low, -limit) / 2 + std::min(high, limit) / 2;
}

Bounds make_bounds(Vec3 centre, double radius, double half_height) {
  return {centre, radius, centre.z - half_height, centre.z + half_height};
}

/// Returns bounds at the centre of `extent` with a radius of 0, which the caller replaces.
Bounds make_centred_bounds(const Aabb2& extent, std::optional<double> min_z, std::optional<double> max_z) {
  const double z = min_z && max_z ? compute_midpoint(*min_z, *max_z) : min_z.value_or(max_z.value_or(0));
  return {{compute_midpoint(extent.min.x, extent.max.x), compute_midpoint(extent.min.y, extent.max.y), z},
          0,
          min_z,
          max_z};
}

Bounds compute_polygon_bounds(const ZoneDefinition& zone) {
  Aabb2 extent = Aabb2::enclose(zone.points.front());
  for (const Vec2 vertex : zone.points) extent.add_point(vertex);
  Bounds bounds = make_centred_bounds(extent, zone.min_z, zone.max_z);
  double max_squared_distance = 0;
  for (const Vec2 vertex : zone.points)
    max_squared_distance = std::max(max_squared_distance, squared_length(vertex - to_xy(bounds.centre)));
  bounds.radius = std::sqrt(max_squared_distance);
  return bounds;
}

Bounds compute_combo_bounds(const ZoneDefinition& zone) {
  std::vector<Bounds> children;
  children.reserve(zone.zones.size());
  for (const ZoneDefinition& child : zone.zones) children.push_back(compute_bounds(child));

  Aabb2 extent = Aabb2::enclose(to_xy(children.front().centre));
  std::optional<double> min_z = children.front().min_z;
  std::optional<double> max_z = children.front().max_z;
  for (const Bounds& child : children) {
    const Aabb2 child_extent = Aabb2::enclose(to_xy(child.centre)).expand(child.radius);
    extent.add_point(child_extent.min);
    extent.add_point(child_extent.max);
    min_z = min_z && child.min_z ? std::optional(std::min(*min_z, *child.min_z)) : std::nullopt;
    max_z = max_z && child.max_z ? std::optional(std::max(*max_z, *child.max_z)) : std::nullopt;
  }
  Bounds bounds = make_centred_bounds(extent, min_z, max_z);
  for (const Bounds& child : children) {
    bounds.radius = std::max(bounds.radius, length(to_xy(child.centre - bounds.centre)) + child.radius);
  }
  return bounds;
}

}  // namespace

Bounds compute_bounds(const ZoneDefinition& definition) {
  switch (definition.shape) {
    case Shape::poly:
      return compute_polygon_bounds(definition);
    case Shape::combo:
      return compute_combo_bounds(definition);
    case Shape::box:
      return make_bounds(*definition.position, length(Vec2{definition.size.x / 2, definition.size.y / 2}),
                         definition.size.z / 2);
    case Shape::sphere:
      return make_bounds(*definition.position, definition.radius, definition.radius);
    default:
      return make_bounds(*definition.position, definition.radius,
                         definition.max_height.value_or(default_cylinder_half_height));
  }
}

}  // namespace ringfence::detail
