// Validates a `ZoneDefinition` against the limits of Z10, in the order of Z11.

#include "zones/prepared_zone.hpp"

namespace ringfence::detail {
namespace {

using namespace zone_limits;
using ValidationError = std::optional<Error>;

bool is_positive_at_most(double value, double limit) { return value > 0 && value <= limit; }

double compute_area(std::span<const Vec2> vertices) {
  double sum = 0;
  Vec2 a = vertices[1] - vertices.front();
  for (const Vec2 vertex : vertices.subspan(2)) {
    const Vec2 b = vertex - vertices.front();
    sum += a.x * b.y - b.x * a.y;
    a = b;
  }
  return std::abs(sum) / 2;
}

ValidationError validate_cylinder_or_sphere(const ZoneDefinition& zone) {
  if (!is_positive_at_most(zone.radius, radius_max)) return Error::invalid_radius;
  if (!zone.max_height) return std::nullopt;
  if (zone.shape == Shape::sphere) return Error::max_height_unsupported;
  if (!is_positive_at_most(*zone.max_height, height_max)) return Error::invalid_max_height;
  return std::nullopt;
}

ValidationError validate_box(const ZoneDefinition& zone) {
  for (const double side : {zone.size.x, zone.size.y, zone.size.z}) {
    if (!is_positive_at_most(side, size_max)) return Error::invalid_size;
  }
  return std::nullopt;
}

ValidationError validate_polygon(const ZoneDefinition& zone) {
  if (zone.points.size() < points_min) return Error::invalid_points;
  if (zone.points.size() > points_max) return Error::too_many_points;
  const double area = compute_area(zone.points);
  // A finite area implies that every vertex is finite.
  if (!std::isfinite(area) &&
      !std::ranges::all_of(zone.points, [](Vec2 vertex) { return is_finite(vertex); }))
    return Error::invalid_points;
  if (!std::isfinite(area) || area < area_min) return Error::degenerate_polygon;
  if (!std::isfinite(zone.min_z.value_or(0)) || !std::isfinite(zone.max_z.value_or(0)))
    return Error::invalid_height_range;
  if (zone.min_z && zone.max_z && *zone.min_z > *zone.max_z) return Error::invalid_height_range;
  return std::nullopt;
}

ValidationError validate_zone(const ZoneDefinition& zone, int combo_depth);

ValidationError validate_combo(const ZoneDefinition& zone, int combo_depth) {
  if (combo_depth >= combo_depth_max) return Error::zone_nesting_too_deep;
  if (zone.zones.empty()) return Error::invalid_zones;
  if (zone.zones.size() > children_max) return Error::too_many_zones;
  for (const ZoneDefinition& child : zone.zones) {
    if (const ValidationError error = validate_zone(child, combo_depth + 1)) return error;
  }
  return std::nullopt;
}

ValidationError validate_shape_fields(const ZoneDefinition& zone, int combo_depth) {
  switch (zone.shape) {
    case Shape::box:
      return validate_box(zone);
    case Shape::poly:
      return validate_polygon(zone);
    case Shape::combo:
      return validate_combo(zone, combo_depth);
    default:
      return validate_cylinder_or_sphere(zone);
  }
}

bool is_valid_attach(const Attach& attach) {
  return (attach.entity ? *attach.entity >= 0 : attach.player.has_value()) && is_finite(attach.offset);
}

ValidationError validate_zone(const ZoneDefinition& zone, int combo_depth) {
  if (zone.shape >= Shape::unknown) return Error::unknown_shape;
  const bool needs_position = zone.shape != Shape::poly && zone.shape != Shape::combo;
  if (zone.position ? !is_finite(*zone.position) : needs_position) return Error::invalid_position;
  if (!std::isfinite(get_declared_rotation(zone))) return Error::invalid_rotation;
  if (const ValidationError error = validate_shape_fields(zone, combo_depth)) return error;
  if (zone.attach && (combo_depth > 0 || !is_valid_attach(*zone.attach))) return Error::invalid_attach;
  return std::nullopt;
}

}  // namespace

std::optional<Error> validate_definition(const ZoneDefinition& definition) {
  return validate_zone(definition, 0);
}

}  // namespace ringfence::detail
