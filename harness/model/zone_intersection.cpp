#include "model/time_interval.hpp"
#include "model/zone_geometry.hpp"

namespace ringfence::model {
namespace {

double dot(Point p, Point q) { return p.x * q.x + p.y * q.y + p.z * q.z; }
Point project_to_plane(Point p) { return {p.x, p.y, 0}; }

/// Returns the t in `interval` at which `d + v * t` is closest to the origin.
double find_closest_time(const TimeInterval& interval, Point d, Point v) {
  return dot(v, v) > 0 ? std::min(std::max(-dot(d, v) / dot(v, v), interval.lo), interval.hi) : interval.lo;
}

/// Whether the point at `t` on the segment from `a` to `b` is in `zone`.
bool is_inside_at(const Zone& zone, Point a, Point b, double t) {
  return is_inside(compute_signed_distance(zone, lerp(a, b, t)), 0);
}

bool intersects_cylinder(const Zone& zone, Point a, Point b) {
  const Point p = a - *zone.position;
  const Point q = b - *zone.position;
  TimeInterval interval;
  interval.clip_magnitude(zone.max_height, p.z, q.z);
  return !interval.is_empty &&
         is_inside_at(zone, a, b, find_closest_time(interval, project_to_plane(p), project_to_plane(b - a)));
}

bool intersects_box(const Zone& zone, Point a, Point b) {
  const Point p = to_box_frame(zone, a);
  const Point q = to_box_frame(zone, b);
  TimeInterval interval;
  for (const auto axis : {&Point::x, &Point::y, &Point::z})
    interval.clip_magnitude(zone.size.*axis / 2, p.*axis, q.*axis);
  return !interval.is_empty && is_inside_at(zone, a, b, (interval.lo + interval.hi) / 2);
}

/// Whether `p` and `q` are on opposite sides of the line through `s` and `e`, or one of them is on it.
bool separates(Point s, Point e, Point p, Point q) {
  const auto get_side = [&](Point r) { return (e.x - s.x) * (r.y - s.y) - (e.y - s.y) * (r.x - s.x); };
  return (get_side(p) <= 0 && get_side(q) >= 0) || (get_side(p) >= 0 && get_side(q) <= 0);
}

bool intersects_edge(Point low, Point high, Point p, Point q) {
  const auto overlaps_on_axis = [&](double Point::* axis) {
    return std::min(p.*axis, q.*axis) <= std::max(low.*axis, high.*axis) &&
           std::min(low.*axis, high.*axis) <= std::max(p.*axis, q.*axis);
  };
  return overlaps_on_axis(&Point::x) && overlaps_on_axis(&Point::y) && separates(p, q, low, high) &&
         separates(low, high, p, q);
}

bool intersects_polygon(const Zone& zone, Point a, Point b) {
  const double min_z = zone.min_z.value_or(-infinity);
  const double max_z = zone.max_z.value_or(infinity);
  TimeInterval interval;
  interval.clip(a.z - min_z, b.z - min_z);
  interval.clip(max_z - a.z, max_z - b.z);
  if (interval.is_empty) return false;
  if (is_inside_at(zone, a, b, interval.lo) || is_inside_at(zone, a, b, interval.hi)) return true;

  const Point p = lerp(a, b, interval.lo);
  const Point q = lerp(a, b, interval.hi);
  Point previous = zone.vertices.back();
  for (const Point& vertex : zone.vertices) {
    const auto [low, high] = make_edge(previous, vertex);
    if (intersects_edge(low, high, p, q)) return true;
    previous = vertex;
  }
  return false;
}

}  // namespace

bool intersects_segment(const Zone& zone, Point a, Point b) {
  if (!is_finite(a) || !is_finite(b)) return false;
  switch (zone.shape) {
    case Shape::cylinder:
      return intersects_cylinder(zone, a, b);
    case Shape::sphere:
      return is_inside_at(zone, a, b, find_closest_time({}, a - *zone.position, b - a));
    case Shape::box:
      return intersects_box(zone, a, b);
    case Shape::poly:
      return intersects_polygon(zone, a, b);
    case Shape::combo:
      break;
  }
  return std::ranges::any_of(zone.children,
                             [&](const Zone& child) { return intersects_segment(child, a, b); });
}

}  // namespace ringfence::model
