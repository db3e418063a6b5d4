#include "transcript/match.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace ringfence::transcript {
namespace {

struct Matcher {
  Precision precision;

  template <class T>
  bool operator()(const T& expected, const T& actual) const {
    return expected == actual;
  }

  template <class T>
  bool operator()(const std::optional<T>& expected, const std::optional<T>& actual) const {
    return !expected || (actual && (*this)(*expected, *actual));
  }

  bool operator()(double expected, double actual) const { return numbers_match(expected, actual, precision); }

  bool operator()(const Point& expected, const Point& actual) const {
    return (*this)(expected.x, actual.x) && (*this)(expected.y, actual.y) && (*this)(expected.z, actual.z);
  }

  bool operator()(const Json::Array& expected, const Json::Array& actual) const {
    return std::ranges::equal(expected, actual, *this);
  }

  bool operator()(const Json::Object& expected, const Json::Object& actual) const {
    return std::ranges::all_of(expected, [&](const Json::Member& member) {
      const auto found = std::ranges::find(actual, member.key, &Json::Member::key);
      return found != actual.end() && (*this)(member.value, found->value);
    });
  }

  bool operator()(const Json& expected, const Json& actual) const {
    if (expected.value.index() == actual.value.index())
      return match_alternative(expected.value, actual.value);
    // A point written as an array matches the same point written as an object.
    const auto* members = actual.get<Json::Object>();
    const std::optional<Point> point =
        members != nullptr && members->size() != 3 ? std::nullopt : parse_point(expected);
    return point && (*this)(point, parse_point(actual));
  }

  template <class Variant>
  [[nodiscard]] bool match_alternative(const Variant& expected, const Variant& actual) const {
    return std::visit([&]<class T>(const T& value) { return match_value(value, std::get<T>(actual)); },
                      expected);
  }

  template <class T>
  [[nodiscard]] bool match_value(const T& expected, const T& actual) const {
    if constexpr (requires { T::kind; }) {
      bool is_match = true;
      T::describe([&](std::string_view /*name*/, auto member) {
        is_match = is_match && (*this)(expected.*member, actual.*member);
      });
      return is_match;
    } else {
      return (*this)(expected, actual);
    }
  }
};

}  // namespace

bool numbers_match(double expected, double actual, Precision precision) {
  if (std::bit_cast<std::uint64_t>(expected) == std::bit_cast<std::uint64_t>(actual)) return true;
  if (std::isnan(expected)) return std::isnan(actual);
  if (precision == Precision::same_bits || std::isinf(expected)) return false;
  // A small distance may be the difference of large coordinates, so the tolerance is at least that of 100.
  return std::abs(expected - actual) <=
         (precision == Precision::within_1e_9 ? 1e-9 : 1e-6 * std::max(std::abs(expected), 100.0));
}

bool matches(const Json& expected, const Json& actual, Precision precision) {
  return Matcher{precision}(expected, actual);
}

bool matches(const Event& expected, const Event& actual, Precision precision) {
  const Matcher matcher{precision};
  return expected.body.index() == actual.body.index() && matcher(expected.t, actual.t) &&
         matcher.match_alternative(expected.body, actual.body);
}

}  // namespace ringfence::transcript
