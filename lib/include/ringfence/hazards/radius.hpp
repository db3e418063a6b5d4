#pragma once

#include <concepts>
#include <functional>
#include <variant>

namespace ringfence {

/// A radius in world units: either a constant or a function of the hazard's age.
class Radius {
 public:
  /// Maps the time since the spawn to a radius. It may throw, and may call the library.
  using Curve = std::function<double(double age_seconds)>;

  /// Constructs a radius that is always `constant`.
  Radius(double constant) : value_(constant) {}
  /// Constructs a radius from any callable that is convertible to `Curve`.
  template <std::invocable<double> F>
  Radius(F curve) : value_(Curve(std::move(curve))) {}

  /// Returns the radius `age_seconds` after the spawn. Propagates any exception from the curve.
  [[nodiscard]] double at(double age_seconds) const;
  /// Returns a pointer to the constant, or null if the radius is a curve.
  [[nodiscard]] const double* constant() const { return std::get_if<double>(&value_); }
  /// Returns false if the curve is an empty callable.
  [[nodiscard]] bool valid() const;

 private:
  std::variant<double, Curve> value_;
};

/// The radii of a band at one instant, in world units.
struct Radii {
  double inner = 0;
  double outer = 0;
};

}  // namespace ringfence
