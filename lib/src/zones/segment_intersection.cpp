// For each shape, computes an instant at which the moving point is inside if it is ever inside. The ordinary
// point test then decides.

#include "zones/segment_intersection.hpp"

#include <utility>

#include "time_interval.hpp"

namespace ringfence::detail {
namespace {

/// Returns the `t` in `interval` that minimises the length of `start + displacement * t`.
double find_nearest_time(const TimeInterval& interval, Vec3 start, Vec3 displacement) {
  const double speed_squared =
      dot(to_xy(displacement), to_xy(displacement)) + displacement.z * displacement.z;
  if (!(speed_squared > 0)) return interval.low;
  const double nearest_time =
      -(dot(to_xy(start), to_xy(displacement)) + start.z * displacement.z) / speed_squared;
  return std::min(std::max(nearest_time, interval.low), interval.high);
}

Vec3 zero_z(Vec3 v) { return {v.x, v.y, 0}; }

double compute_orientation(Vec2 start, Vec2 end, Vec2 point) {
  return (end.x - start.x) * (point.y - start.y) - (end.y - start.y) * (point.x - start.x);
}

bool straddles_zero(double a, double b) { return (a <= 0 && b >= 0) || (a >= 0 && b <= 0); }

Aabb2 enclose_segment(Vec2 a, Vec2 b) { return Aabb2::enclose(std::array{a, b}); }

bool intersects_edge(const Edge& edge, Vec2 p, Vec2 q) {
  return enclose_segment(edge.low, edge.high).overlaps(enclose_segment(p, q)) &&
         straddles_zero(compute_orientation(p, q, edge.low), compute_orientation(p, q, edge.high)) &&
         straddles_zero(compute_orientation(edge.low, edge.high, p),
                        compute_orientation(edge.low, edge.high, q));
}

/// A visitor that tests the segment from `a` to `b` against a `Solid`.
struct SegmentTest {
  Vec3 a;
  Vec3 b;

  [[nodiscard]] bool is_inside_at(const auto& solid, double t) const {
    const Vec3 point = lerp(a, b, t);
    return is_finite(point) && solid.is_within_distance(point, get_max_distance(0));
  }

  bool operator()(const Sphere& sphere) const {
    return is_inside_at(sphere, find_nearest_time({}, a - sphere.centre, b - a));
  }

  bool operator()(const Cylinder& cylinder) const {
    TimeInterval interval;
    return interval.clip_to_magnitude(cylinder.half_height, a.z - cylinder.centre.z,
                                      b.z - cylinder.centre.z) &&
           is_inside_at(cylinder, find_nearest_time(interval, zero_z(a - cylinder.centre), zero_z(b - a)));
  }

  bool operator()(const Box& box) const {
    const Vec3 p = box.rotation.apply_inverse(a - box.centre);
    const Vec3 q = box.rotation.apply_inverse(b - box.centre);
    TimeInterval interval;
    return interval.clip_to_magnitude(box.half_size.x, p.x, q.x) &&
           interval.clip_to_magnitude(box.half_size.y, p.y, q.y) &&
           interval.clip_to_magnitude(box.half_size.z, p.z, q.z) &&
           is_inside_at(box, (interval.low + interval.high) / 2);
  }

  bool operator()(const IndexedPrism& indexed_prism) const {
    const Prism& prism = indexed_prism.get_prism();
    TimeInterval interval;
    if (!interval.clip_to_nonnegative(a.z - prism.get_min_z(), b.z - prism.get_min_z()) ||
        !interval.clip_to_nonnegative(prism.get_max_z() - a.z, prism.get_max_z() - b.z))
      return false;
    if (is_inside_at(prism, interval.low) || is_inside_at(prism, interval.high)) return true;
    const Vec2 p = to_xy(lerp(a, b, interval.low));
    const Vec2 q = to_xy(lerp(a, b, interval.high));
    const Vec2* previous = &prism.get_vertices().back();
    for (const Vec2& vertex : prism.get_vertices()) {
      if (intersects_edge(Edge::from_vertices(*std::exchange(previous, &vertex), vertex), p, q)) return true;
    }
    return false;
  }
};

}  // namespace

bool intersects_segment(const PreparedZone& zone, Vec3 a, Vec3 b) {
  if (!is_finite(a) || !is_finite(b)) return false;
  const Aabb2 zone_extent =
      Aabb2::enclose(to_xy(zone.bounds.centre)).expand(zone.bounds.radius + 2 * tolerance);
  if (!zone_extent.add_error_margin().overlaps(enclose_segment(to_xy(a), to_xy(b)).add_error_margin()))
    return false;
  return std::ranges::any_of(zone.solids,
                             [&](const Solid& solid) { return std::visit(SegmentTest{a, b}, solid); });
}

}  // namespace ringfence::detail
