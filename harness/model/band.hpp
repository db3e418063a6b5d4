#pragma once

#include <algorithm>

#include "model/point.hpp"
#include "transcript/op.hpp"

namespace ringfence::model {

/// Returns `p` with its vertical coordinate in y, the convention of every band function.
inline Point to_y_up(Point p, transcript::op::Up up) {
  return up == transcript::op::Up::y ? p : Point{p.x, p.z, p.y};
}

/// An annulus around `anchor` that extends `height` above and below it. Lengths are in metres.
struct Band {
  Point anchor;
  double inner;
  double outer;
  double height;

  /// Also false for a NaN radius (H3).
  [[nodiscard]] bool is_nonempty() const { return inner <= outer; }
};

/// A padded square around a band, for early rejection. It is unbounded if the band is empty or very large.
class BandBounds {
 public:
  BandBounds() = default;
  explicit BandBounds(const Band& band) : centre_(band.anchor) {
    if (band.is_nonempty() && has_small_magnitude(band.anchor) &&
        has_small_magnitude({band.inner, band.outer, band.height}))
      half_width_ = std::max(band.outer, 0.0) + 4;
  }

  /// Whether the segment is beyond one side by more than any implementation's rounding error.
  [[nodiscard]] bool excludes_segment(Point from, Point to) const {
    const Point a = from - centre_;
    const Point b = to - centre_;
    const double gap =
        std::max({std::min(a.x, b.x), -std::max(a.x, b.x), std::min(a.z, b.z), -std::max(a.z, b.z)});
    return gap > half_width_ && has_small_magnitude(from) && has_small_magnitude(to);
  }

 private:
  static bool has_small_magnitude(Point p) { return std::abs(p.x) + std::abs(p.y) + std::abs(p.z) < 1e5; }

  Point centre_;
  double half_width_ = infinity;
};

/// The range of heights and radial distances that a segment covers, relative to an anchor.
struct SegmentExtent {
  double min_height;
  double max_height;
  double min_distance;
  double max_distance;
};

inline SegmentExtent compute_extent(Point from, Point to, Point anchor) {
  const Point a = from - anchor;
  const Point b = to - anchor;
  const double dx = b.x - a.x;
  const double dz = b.z - a.z;
  const double length_squared = dx * dx + dz * dz;
  Point closest = a;
  if (length_squared > 1e-9) {
    const double t = std::min(std::max(-(a.x * dx + a.z * dz) / length_squared, 0.0), 1.0);
    closest = {a.x + dx * t, 0, a.z + dz * t};
  }
  return {.min_height = std::min(a.y, b.y),
          .max_height = std::max(a.y, b.y),
          .min_distance = length(closest.x, closest.z),
          .max_distance = std::max(length(a.x, a.z), length(b.x, b.z))};
}

inline bool overlaps(const SegmentExtent& extent, const Band& band) {
  if (extent.min_height > band.height || extent.max_height < -band.height) return false;
  return extent.min_distance <= band.outer && extent.max_distance >= band.inner;
}

/// Whether all points are finite and the height is neither negative nor NaN (K5).
inline bool is_valid_query(const Band& band, Point from, Point to) {
  return is_finite(from) && is_finite(to) && is_finite(band.anchor) && band.height >= 0;
}

/// Whether the segment intersects the band (H2). To test a point, pass it as both endpoints (H3).
inline bool intersects_band(const Band& band, Point from, Point to) {
  return is_valid_query(band, from, to) && band.is_nonempty() &&
         overlaps(compute_extent(from, to, band.anchor), band);
}

/// Whether `point`, which must be in the band, is exactly on a radius or on the height limit (H1).
inline bool is_on_boundary(const Band& band, Point point) {
  const SegmentExtent extent = compute_extent(point, point, band.anchor);
  return std::abs(extent.min_height) == band.height || extent.min_distance == band.outer ||
         (band.inner > 0 && extent.min_distance == band.inner);
}

}  // namespace ringfence::model
