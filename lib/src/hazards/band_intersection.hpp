#pragma once

#include "numeric.hpp"
#include "ringfence/hazards/band.hpp"

namespace ringfence::detail {

/// Swaps the axes of `point` so that the axis `up` is Z. The function is its own inverse.
inline Vec3 to_z_up(Vec3 point, Up up) { return up == Up::z ? point : Vec3{point.x, point.z, point.y}; }

/// A band with squared radii, for comparison with squared distances.
struct SquaredBand : Band {
  explicit SquaredBand(const Band& band)
      : Band(band),
        inner_squared(inner * std::abs(inner)),
        outer_squared(outer * std::abs(outer)),
        error_bound(std::max(-inner_squared, outer_squared) * 1e-14 + 1e-300) {}

  /// Returns true if the range of distances whose squares are [`min_squared`, `max_squared`] overlaps
  /// [`inner`, `outer`]. Square roots are slow, so they are computed only within `error_bound` of a boundary.
  [[nodiscard]] bool overlaps_range(double min_squared, double max_squared) const {
    const double margin = std::min(outer_squared - min_squared, max_squared - inner_squared);
    if (std::abs(margin) > error_bound) [[likely]]
      return margin > 0;
    return std::sqrt(min_squared) <= outer && std::sqrt(max_squared) >= inner;
  }

  /// Each square has the sign of its radius.
  double inner_squared;
  double outer_squared;
  /// Squares that differ by more than this have the same order as their rounded roots.
  double error_bound;
};

inline bool is_nonempty(const Band& band) { return band.height >= 0 && band.inner <= band.outer; }

/// Returns false if the vertical offsets `a` and `b` are both above or both below `band`.
inline bool overlaps_height(double a, double b, const Band& band) {
  const bool is_separated = std::min(a, b) > band.height || std::max(a, b) < -band.height;
  return !is_separated;
}

/// The segment test of H1 to H3. `a` and `b` are Z-up offsets from the anchor, and `band` must be non-empty.
inline bool intersects_band(Vec3 a, Vec3 b, const SquaredBand& band) {
  if (!overlaps_height(a.z, b.z, band)) return false;
  const Vec2 direction = to_xy(b) - to_xy(a);
  const double length_squared = dot(direction, direction);
  Vec2 nearest = to_xy(a);
  if (length_squared > 1e-9) {
    const double t = clamp01(-dot(to_xy(a), direction) / length_squared);
    nearest = {a.x + direction.x * t, a.y + direction.y * t};
  }
  return band.overlaps_range(squared_length(nearest),
                             std::max(squared_length(to_xy(a)), squared_length(to_xy(b))));
}

/// Equivalent to `intersects_band(point, point, band)`.
inline bool band_contains(Vec3 point, const SquaredBand& band) {
  return overlaps_height(point.z, point.z, band) &&
         band.overlaps_range(squared_length(to_xy(point)), squared_length(to_xy(point)));
}

}  // namespace ringfence::detail
