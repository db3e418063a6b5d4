#pragma once

#include "model/band.hpp"
#include "model/time_interval.hpp"

namespace ringfence::model {

/// A band at the start and end of a time interval. Its height is the same at both.
struct SweptBand {
  Band start;
  Band end;

  /// Whether both radii can be interpolated: each is either constant or finite at both ends.
  [[nodiscard]] bool is_linear() const {
    const auto can_interpolate = [](double p, double q) {
      return p == q || (std::isfinite(p) && std::isfinite(q));
    };
    return can_interpolate(start.inner, end.inner) && can_interpolate(start.outer, end.outer);
  }
};

/// Whether an occupant moving from `a` to `b`, both relative to the anchor, is ever in the band (H23).
inline bool intersects_swept_band(const SweptBand& band, Point a, Point b) {
  if (!is_finite(a) || !is_finite(b) || !band.is_linear()) return false;
  const Band& start = band.start;
  const Band& end = band.end;
  TimeInterval interval;
  interval.clip_magnitude(end.height, a.y, b.y);
  interval.clip(start.outer - start.inner, end.outer - end.inner);
  if (interval.is_empty) return false;

  const auto get_distance = [&](double t) { return length(lerp(a.x, b.x, t), lerp(a.z, b.z, t)); };
  const auto reaches_inner = [&](double t) { return get_distance(t) >= lerp(start.inner, end.inner, t); };
  const auto is_within_outer = [&](double t) { return get_distance(t) <= lerp(start.outer, end.outer, t); };
  if (!reaches_inner(interval.lo) && !reaches_inner(interval.hi)) return false;
  if (is_within_outer(interval.lo) || is_within_outer(interval.hi)) return true;

  // The interior minimum of distance minus outer radius is where both change at the same rate.
  const double vx = b.x - a.x;
  const double vz = b.z - a.z;
  const double speed_squared = vx * vx + vz * vz;
  const double growth = end.outer - start.outer;
  const bool is_faster_than_radius = speed_squared > growth * growth;
  if (!is_faster_than_radius) return false;
  const double t = (growth * std::abs(a.x * vz - a.z * vx) / std::sqrt(speed_squared - growth * growth) -
                    (a.x * vx + a.z * vz)) /
                   speed_squared;
  return interval.lo < t && t < interval.hi && is_within_outer(t);
}

}  // namespace ringfence::model
