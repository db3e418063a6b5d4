#pragma once

#include <cmath>
#include <limits>

#include "transcript/fields.hpp"

namespace ringfence::model {

using transcript::Point;

inline constexpr double infinity = std::numeric_limits<double>::infinity();

inline bool is_finite(Point p) { return std::isfinite(p.x) && std::isfinite(p.y) && std::isfinite(p.z); }

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline bool are_equal(Point a, Point b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

inline double length(double a, double b) { return std::sqrt(a * a + b * b); }
inline double planar_length(Point p) { return length(p.x, p.y); }
inline double length(Point p) { return std::sqrt(p.x * p.x + p.y * p.y + p.z * p.z); }

}  // namespace ringfence::model
