#pragma once

// Interpolation and clipping for swept hazards and zone crossings, using the formulas of
// docs/reference/swept.md.

#include "model/point.hpp"

namespace ringfence::model {

inline double lerp(double p, double q, double t) { return t == 1 || p == q ? q : p + (q - p) * t; }
inline Point lerp(Point p, Point q, double t) {
  return {lerp(p.x, q.x, t), lerp(p.y, q.y, t), lerp(p.z, q.z, t)};
}

/// The subinterval of t in [0, 1] in which a set of linear constraints is satisfied.
struct TimeInterval {
  double lo = 0;
  double hi = 1;
  bool is_empty = false;

  /// Restricts the interval to `lerp(f0, f1, t) >= 0`.
  void clip(double f0, double f1) {
    const bool is_satisfied_at_endpoint = f0 >= 0 || f1 >= 0;
    const double root = f0 / (f0 - f1);
    if (f0 < 0 && root > lo) lo = root;
    if (f1 < 0 && root < hi) hi = root;
    if (!is_satisfied_at_endpoint || lo > hi) is_empty = true;
  }

  /// Restricts the interval to `abs(lerp(p, q, t)) <= limit`.
  void clip_magnitude(double limit, double p, double q) {
    clip(limit - p, limit - q);
    clip(limit + p, limit + q);
  }
};

}  // namespace ringfence::model
