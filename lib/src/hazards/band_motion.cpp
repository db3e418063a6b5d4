#include "hazards/band_motion.hpp"

#include "time_interval.hpp"

namespace ringfence::detail {
namespace {

bool can_interpolate(double from, double to) {
  return from == to || (std::isfinite(from) && std::isfinite(to));
}

}  // namespace

// Throughout the clipped interval, inner <= outer. So a point that is within the outer radius at one instant
// and beyond the inner radius at another is between them at some instant. The distance minus either radius is
// convex in time.
bool BandMotion::intersects_segment(Vec3 a, Vec3 b) const {
  if (!is_finite(a) || !is_finite(b) || !can_interpolate(from.inner, to.inner) ||
      !can_interpolate(from.outer, to.outer))
    return false;
  TimeInterval interval;
  if (!interval.clip_to_magnitude(to.height, a.z, b.z) ||
      !interval.clip_to_nonnegative(from.outer - from.inner, to.outer - to.inner))
    return false;

  const auto get_radial_distance = [&](double t) { return length(to_xy(lerp(a, b, t))); };
  const auto is_beyond_inner = [&](double t) {
    return get_radial_distance(t) >= lerp(from.inner, to.inner, t);
  };
  const auto is_within_outer = [&](double t) {
    return get_radial_distance(t) <= lerp(from.outer, to.outer, t);
  };
  if (!is_beyond_inner(interval.low) && !is_beyond_inner(interval.high)) return false;
  if (is_within_outer(interval.low) || is_within_outer(interval.high)) return true;

  const Vec2 velocity = to_xy(b) - to_xy(a);
  const double speed_squared = dot(velocity, velocity);
  const double growth = to.outer - from.outer;
  if (!(speed_squared > growth * growth)) return false;
  const double cross_product = std::abs(a.x * velocity.y - a.y * velocity.x);
  const double nearest_time =
      (growth * cross_product / std::sqrt(speed_squared - growth * growth) - dot(to_xy(a), velocity)) /
      speed_squared;
  return interval.low < nearest_time && nearest_time < interval.high && is_within_outer(nearest_time);
}

}  // namespace ringfence::detail
