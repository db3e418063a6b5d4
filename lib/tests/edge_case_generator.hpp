#pragma once

// Support for the tests that compare a spatial index with the reference formulas in
// docs/reference/arithmetic.md.

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cmath>
#include <limits>
#include <random>
#include <ringfence/ringfence.hpp>

namespace ringfence::test {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// A seeded generator of values on or near the boundaries at which a result changes.
class EdgeCaseGenerator {
 public:
  explicit EdgeCaseGenerator(std::uint64_t seed) : engine_(seed) {}

  /// Returns an integer in [0, `limit`).
  std::size_t draw_index(std::size_t limit) { return engine_() % limit; }
  /// Returns true with probability 1 / `denominator`.
  bool draw_one_in(std::size_t denominator) { return draw_index(denominator) == 0; }
  /// Returns a value in [-1, 1).
  double draw_signed_unit() { return static_cast<double>(engine_() >> 11U) * 0x1p-52 - 1; }
  double choose(std::initializer_list<double> values) { return std::data(values)[draw_index(values.size())]; }

  /// Returns a value within two ULPs of `value`.
  double perturb(double value) {
    const double direction = draw_one_in(2) ? infinity : -infinity;
    for (std::size_t step_count = draw_index(3); step_count > 0; --step_count)
      value = std::nextafter(value, direction);
    return value;
  }

  /// Returns a point about `distance` from `from` in the XY plane. Half of the directions are axis-aligned.
  Vec3 make_point_at_distance(Vec3 from, double distance) {
    const double angle = draw_one_in(2) ? choose({0, 1, 2, 3}) * std::acos(0) : draw_signed_unit() * 4;
    return {perturb(from.x + distance * std::cos(angle)), perturb(from.y + distance * std::sin(angle)),
            from.z};
  }

 private:
  std::mt19937_64 engine_;
};

/// Runs a test once for each SIMD instruction set that was compiled and that the CPU supports.
class SimdTargetTest : public testing::TestWithParam<std::int64_t> {
 public:
  static auto get_targets() { return testing::ValuesIn(hwy::SupportedAndGeneratedTargets()); }
  static std::string get_target_name(const testing::TestParamInfo<std::int64_t>& info) {
    return hwy::TargetName(info.param);
  }

 protected:
  SimdTargetTest() { hwy::SetSupportedTargetsForTest(GetParam()); }
  ~SimdTargetTest() override { hwy::SetSupportedTargetsForTest(0); }

  /// Seeded with the target, so that each target is tested on different inputs.
  EdgeCaseGenerator rng{static_cast<std::uint64_t>(GetParam())};
};

}  // namespace ringfence::test
