#include "model/zone_geometry.hpp"

#include <sleef.h>

#include <algorithm>
#include <limits>
#include <numbers>

namespace ringfence::model {
namespace {

constexpr double nan_distance = std::numeric_limits<double>::quiet_NaN();

struct RotationZ {
  double sin;
  double cos;
};

RotationZ make_rotation(double degrees, Convention convention) {
  const double angle = std::fmod(convention.clockwise ? -degrees : degrees, 360);
  if (angle == 0) return {0, 1};
  if (angle == 90 || angle == -270) return {1, 0};
  if (angle == 180 || angle == -180) return {0, -1};
  if (angle == 270 || angle == -90) return {-1, 0};
  const double radians = angle * (std::numbers::pi / 180);
  return {Sleef_cinz_sind1_u10purec(radians), Sleef_cinz_cosd1_u10purec(radians)};
}

Point rotate(Point p, RotationZ rotation) {
  return {p.x * rotation.cos - p.y * rotation.sin, p.x * rotation.sin + p.y * rotation.cos, p.z};
}
Point rotate_inverse(Point p, RotationZ rotation) { return rotate(p, {-rotation.sin, rotation.cos}); }

double compute_midpoint(double low, double high) {
  constexpr double largest = std::numeric_limits<double>::max();
  return std::clamp(low, -largest, largest) / 2 + std::clamp(high, -largest, largest) / 2;
}

/// An axis-aligned rectangle in the XY plane, initially empty.
struct Aabb2 {
  Point low{infinity, infinity};
  Point high{-infinity, -infinity};

  void include_circle(Point centre, double radius) {
    low = {std::min(low.x, centre.x - radius), std::min(low.y, centre.y - radius)};
    high = {std::max(high.x, centre.x + radius), std::max(high.y, centre.y + radius)};
  }
  [[nodiscard]] bool contains(Point p) const {
    return low.x <= p.x && p.x <= high.x && low.y <= p.y && p.y <= high.y;
  }
};

Aabb2 compute_aabb(const std::vector<Point>& vertices) {
  Aabb2 aabb;
  for (const Point& vertex : vertices) aabb.include_circle(vertex, 0);
  return aabb;
}

Bounds make_centred_bounds(Point centre, double radius, double half_height) {
  return {centre, radius, centre.z - half_height, centre.z + half_height};
}

/// Returns bounds with radius 0, which the caller must enlarge.
Bounds centre_bounds_on(const Aabb2& aabb, std::optional<double> min_z, std::optional<double> max_z) {
  const double z = min_z && max_z ? compute_midpoint(*min_z, *max_z) : min_z.value_or(max_z.value_or(0));
  return {{compute_midpoint(aabb.low.x, aabb.high.x), compute_midpoint(aabb.low.y, aabb.high.y), z},
          0,
          min_z,
          max_z};
}

Bounds compute_polygon_bounds(const Zone& zone) {
  Bounds bounds = centre_bounds_on(compute_aabb(zone.vertices), zone.min_z, zone.max_z);
  for (const Point& vertex : zone.vertices)
    bounds.radius = std::max(bounds.radius, planar_length(vertex - bounds.centre));
  return bounds;
}

Bounds compute_combo_bounds(const Zone& zone) {
  Aabb2 aabb;
  double min_z = infinity;
  double max_z = -infinity;
  for (const Zone& child : zone.children) {
    aabb.include_circle(child.bounds.centre, child.bounds.radius);
    min_z = std::min(min_z, child.bounds.min_z.value_or(-infinity));
    max_z = std::max(max_z, child.bounds.max_z.value_or(infinity));
  }
  const auto keep_if_finite = [](double end) { return std::isinf(end) ? std::nullopt : std::optional(end); };
  Bounds bounds = centre_bounds_on(aabb, keep_if_finite(min_z), keep_if_finite(max_z));
  for (const Zone& child : zone.children)
    bounds.radius =
        std::max(bounds.radius, planar_length(child.bounds.centre - bounds.centre) + child.bounds.radius);
  return bounds;
}

double clamp_to_positive(double value) { return std::max(value, 0.0); }

double compute_cylinder_distance(const Zone& zone, Point point) {
  const Point d = point - *zone.position;
  const double planar = planar_length(d) - zone.radius;
  const double vertical = std::abs(d.z) - zone.max_height;
  if (planar <= 0 && vertical <= 0) return std::max(planar, vertical);
  return length(clamp_to_positive(planar), clamp_to_positive(vertical));
}

double compute_box_distance(const Zone& zone, Point point, Convention convention) {
  const Point d = to_box_frame(zone, point, convention);
  const Point e{std::abs(d.x) - zone.size.x / 2, std::abs(d.y) - zone.size.y / 2,
                std::abs(d.z) - zone.size.z / 2};
  if (e.x <= 0 && e.y <= 0 && e.z <= 0) return std::max({e.x, e.y, e.z});
  return length({clamp_to_positive(e.x), clamp_to_positive(e.y), clamp_to_positive(e.z)});
}

/// Returns the squared distance from `q` to the segment between the origin and `e`.
double compute_edge_distance_squared(Point q, Point e) {
  const double dot = q.x * e.x + q.y * e.y;
  const double length_squared = e.x * e.x + e.y * e.y;
  double t = dot >= length_squared ? 1 : dot / length_squared;
  if (dot <= 0) t = 0;
  const double x = q.x - e.x * t;
  const double y = q.y - e.y * t;
  return x * x + y * y;
}

double compute_polygon_distance(const Zone& zone, Point point) {
  bool has_odd_parity = false;
  double min_distance_squared = infinity;
  Point previous = zone.vertices.back();
  for (const Point& vertex : zone.vertices) {
    const auto [low, high] = make_edge(previous, vertex);
    const Point e = high - low;
    const Point q = point - low;
    if (low.y <= point.y && point.y < high.y && e.x * q.y > e.y * q.x) has_odd_parity = !has_odd_parity;
    min_distance_squared = std::min(min_distance_squared, compute_edge_distance_squared(q, e));
    previous = vertex;
  }
  const bool in_outline = has_odd_parity && compute_aabb(zone.vertices).contains(point);
  const double vertical =
      std::max(zone.min_z.value_or(-infinity) - point.z, point.z - zone.max_z.value_or(infinity));
  if (in_outline && vertical <= 0) return std::max(-std::sqrt(min_distance_squared), vertical);
  return std::sqrt((in_outline ? 0 : min_distance_squared) +
                   clamp_to_positive(vertical) * clamp_to_positive(vertical));
}

double compute_combo_distance(const Zone& zone, Point point, Convention convention) {
  double min_distance = nan_distance;
  for (const Zone& child : zone.children) {
    const double distance = compute_signed_distance(child, point, convention);
    if (std::isnan(min_distance) || distance < min_distance) min_distance = distance;
  }
  return min_distance;
}

}  // namespace

Bounds compute_bounds(const Zone& zone) {
  switch (zone.shape) {
    case Shape::cylinder:
      return make_centred_bounds(*zone.position, zone.radius, zone.max_height);
    case Shape::sphere:
      return make_centred_bounds(*zone.position, zone.radius, zone.radius);
    case Shape::box:
      return make_centred_bounds(*zone.position, length(zone.size.x / 2, zone.size.y / 2), zone.size.z / 2);
    case Shape::poly:
      return compute_polygon_bounds(zone);
    case Shape::combo:
      break;
  }
  return compute_combo_bounds(zone);
}

double compute_area(const std::vector<Point>& vertices) {
  double sum = 0;
  for (std::size_t index = 1; index + 1 < vertices.size(); ++index) {
    const Point a = vertices[index] - vertices.front();
    const Point b = vertices[index + 1] - vertices.front();
    sum += a.x * b.y - b.x * a.y;
  }
  return std::abs(sum) / 2;
}

double get_bounding_radius(const Zone& zone) {
  return planar_length(zone.bounds.centre - zone.get_anchor()) + zone.bounds.radius;
}

double get_relative_angle(const Zone& zone, const ZoneTransform& transform, Convention convention) {
  if (!transform.rotation) return 0;
  const bool declared = zone.declares_rotation() || convention.every_shape_declares_rotation;
  return std::fmod(*transform.rotation, 360) - std::fmod(declared ? zone.rotation : 0, 360);
}

bool is_rotated(const Zone& zone, const ZoneTransform& transform) {
  // A multiple of 360 degrees counts, because sin and cos without range reduction are inexact for it.
  if (transform.rotation && *transform.rotation != (zone.declares_rotation() ? zone.rotation : 0))
    return true;
  if (zone.shape == Shape::box) return zone.rotation != 0;
  return std::ranges::any_of(zone.children, [](const Zone& child) { return is_rotated(child, {}); });
}

Point transform_anchor(const Zone& zone, const ZoneTransform& transform, Convention convention) {
  const Point origin = transform.origin.value_or(zone.get_anchor());
  if (!transform.rotation) return origin + transform.offset;
  return origin +
         rotate(transform.offset, make_rotation(get_relative_angle(zone, transform, convention), convention));
}

Point to_declared_frame(const PointQuery& query, Convention convention) {
  const Zone& zone = *query.zone;
  if (!query.transform.is_specified()) return query.point;
  Point d = query.point - transform_anchor(zone, query.transform, convention);
  if (query.transform.rotation)
    d = rotate_inverse(d, make_rotation(get_relative_angle(zone, query.transform, convention), convention));
  return zone.get_anchor() + d;
}

Point to_box_frame(const Zone& box, Point point, Convention convention) {
  return rotate_inverse(point - *box.position, make_rotation(box.rotation, convention));
}

double compute_signed_distance(const Zone& zone, Point point, Convention convention) {
  switch (zone.shape) {
    case Shape::cylinder:
      return compute_cylinder_distance(zone, point);
    case Shape::sphere:
      return length(point - *zone.position) - zone.radius;
    case Shape::box:
      return compute_box_distance(zone, point, convention);
    case Shape::poly:
      return compute_polygon_distance(zone, point);
    case Shape::combo:
      break;
  }
  return compute_combo_distance(zone, point, convention);
}

double compute_signed_distance(const PointQuery& query, Convention convention) {
  const Point point = to_declared_frame(query, convention);
  return is_finite(point) ? compute_signed_distance(*query.zone, point, convention) : nan_distance;
}

}  // namespace ringfence::model
