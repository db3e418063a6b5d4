#include "world/curves.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace ringfence::world {
namespace {

using transcript::Json;

constexpr double infinity = std::numeric_limits<double>::infinity();

struct LinearCurve {
  double rate = 0;
  double base = 0;
  double min = -infinity;
  double max = infinity;

  double operator()(double age) const { return std::min(std::max(age * rate + base, min), max); }
};

struct Keyframe {
  double age;
  double value;
};

struct KeyframeCurve {
  std::vector<Keyframe> keys;

  double operator()(double age) const {
    const auto next = std::ranges::lower_bound(keys, age, {}, &Keyframe::age);
    if (next == keys.end()) return keys.back().value;
    if (next == keys.begin() || next->age == age) return next->value;
    const Keyframe& previous = *std::prev(next);
    return previous.value +
           (next->value - previous.value) * ((age - previous.age) / (next->age - previous.age));
  }
};

std::optional<KeyframeCurve> parse_keyframes(const Json& json) {
  const auto* pairs = json.get<Json::Array>();
  if (pairs == nullptr || pairs->empty()) return std::nullopt;
  KeyframeCurve curve;
  for (const Json& item : *pairs) {
    const auto* pair = item.get<Json::Array>();
    if (pair == nullptr || pair->size() != 2) return std::nullopt;
    const std::optional<double> age = pair->front().number();
    const std::optional<double> value = pair->back().number();
    if (!age || !value || std::isnan(*age) || (!curve.keys.empty() && *age <= curve.keys.back().age))
      return std::nullopt;
    curve.keys.push_back({*age, *value});
  }
  return curve;
}

template <class Curve>
Radius make_throwing_radius(double throws_at, Curve curve) {
  return [throws_at, curve = std::move(curve)](double age) {
    // The message is part of a `Warning` event, so changing it invalidates existing traces.
    if (age >= throws_at) throw std::runtime_error("its throwsAt has come");
    return curve(age);
  };
}

}  // namespace

Radius to_radius(const Json& json) {
  if (const std::optional<double> constant = json.number()) return *constant;
  const auto* members = json.get<Json::Object>();
  if (members == nullptr) return Radius::Curve();

  // The curve is invalid if it has a member that its form does not use.
  std::size_t read_count = 0;
  const auto read_member = [&](std::string_view key, double& number) {
    const Json* member = json.find(key);
    if (member == nullptr || !member->number()) return;
    number = *member->number();
    ++read_count;
  };
  double throws_at = infinity;
  read_member("throwsAt", throws_at);

  if (const Json* keys = json.find("keys")) {
    std::optional<KeyframeCurve> curve = parse_keyframes(*keys);
    return curve && read_count + 1 == members->size() ? make_throwing_radius(throws_at, std::move(*curve))
                                                      : Radius::Curve();
  }
  LinearCurve line;
  read_member("rate", line.rate);
  read_member("base", line.base);
  read_member("min", line.min);
  read_member("max", line.max);
  return read_count == members->size() ? make_throwing_radius(throws_at, line) : Radius::Curve();
}

}  // namespace ringfence::world
