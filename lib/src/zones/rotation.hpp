#pragma once

#include "ringfence/vec.hpp"

namespace ringfence::detail {

/// A rotation about Z whose results are bit-identical on every platform (Z7).
class RotationZ {
 public:
  /// `degrees` must be finite. A positive angle rotates +X toward +Y.
  explicit RotationZ(double degrees);
  /// Returns the rotation from the heading `declared_degrees` to the heading `degrees`.
  static RotationZ from_difference(double declared_degrees, double degrees);

  [[nodiscard]] Vec3 apply(Vec3 v) const { return {v.x * cos_ - v.y * sin_, v.x * sin_ + v.y * cos_, v.z}; }
  [[nodiscard]] Vec3 apply_inverse(Vec3 v) const {
    return {v.x * cos_ + v.y * sin_, v.y * cos_ - v.x * sin_, v.z};
  }

 private:
  double cos_;
  double sin_;
};

}  // namespace ringfence::detail
