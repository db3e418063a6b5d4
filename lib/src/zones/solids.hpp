#pragma once

// The leaf shapes of a zone. `is_within_distance` returns true if a finite `point` is at most `max_distance`
// from the solid (Z4).

#include <variant>

#include "numeric.hpp"
#include "zones/prism.hpp"
#include "zones/rotation.hpp"

namespace ringfence::detail {

struct Cylinder {
  Vec3 centre;
  double radius;
  double half_height;

  [[nodiscard]] bool is_within_distance(Vec3 point, double max_distance) const {
    const Vec3 offset = point - centre;
    return length(Vec2{positive_difference(length(to_xy(offset)), radius),
                       positive_difference(std::abs(offset.z), half_height)}) <= max_distance;
  }
};

struct Sphere {
  Vec3 centre;
  double radius;

  [[nodiscard]] bool is_within_distance(Vec3 point, double max_distance) const {
    return positive_difference(length(point - centre), radius) <= max_distance;
  }
};

struct Box {
  Vec3 centre;
  Vec3 half_size;
  RotationZ rotation;

  [[nodiscard]] bool is_within_distance(Vec3 point, double max_distance) const {
    const Vec3 offset = rotation.apply_inverse(point - centre);
    return length(Vec3{positive_difference(std::abs(offset.x), half_size.x),
                       positive_difference(std::abs(offset.y), half_size.y),
                       positive_difference(std::abs(offset.z), half_size.z)}) <= max_distance;
  }
};

using Solid = std::variant<Cylinder, Sphere, Box, IndexedPrism>;

inline bool is_within_distance(const Solid& solid, Vec3 point, double max_distance) {
  if (const auto* prism = std::get_if<IndexedPrism>(&solid)) [[likely]]
    return prism->is_within_distance(point, max_distance);
  return std::visit([&](const auto& shape) { return shape.is_within_distance(point, max_distance); }, solid);
}

}  // namespace ringfence::detail
