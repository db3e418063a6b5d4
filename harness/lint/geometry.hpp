#pragma once

// Arithmetic in the horizontal plane, for which the library has no public functions.

#include <cmath>

#include "ringfence/vec.hpp"

namespace ringfence::lint {

inline Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
inline Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
inline Vec2 operator*(Vec2 a, double factor) { return {a.x * factor, a.y * factor}; }
inline Vec2 to_vec2(Vec3 point) { return {point.x, point.y}; }
inline double dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
inline double cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
inline double length(Vec2 a) { return std::sqrt(dot(a, a)); }

/// Shortens a number for a message or a scenario. Never returns -0.
inline double round_to_thousandths(double number) { return std::round(number * 1000) / 1000 + 0.0; }

}  // namespace ringfence::lint
