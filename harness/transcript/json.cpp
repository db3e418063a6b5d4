#include "transcript/json.hpp"

#include <cmath>
#include <limits>
#include <utility>

namespace ringfence::transcript {

Json::Json() = default;

Json::Json(double number) : value(number) {
  if (std::isnan(number)) {
    value = std::string("nan");
  } else if (std::isinf(number)) {
    value = std::string(number > 0 ? "inf" : "-inf");
  }
}

Json::Json(Array items) : value(std::move(items)) {}

Json::Json(Object members) : value(std::move(members)) {}

std::optional<double> Json::parse_non_finite() const {
  if (const auto* text = get<std::string>()) {
    if (*text == "inf") return std::numeric_limits<double>::infinity();
    if (*text == "-inf") return -std::numeric_limits<double>::infinity();
    if (*text == "nan") return std::numeric_limits<double>::quiet_NaN();
  }
  return std::nullopt;
}

std::optional<std::int64_t> Json::integer() const {
  const auto* finite = get<double>();
  if (finite == nullptr || std::abs(*finite) > static_cast<double>(max_integer)) return std::nullopt;
  const auto truncated = static_cast<std::int64_t>(*finite);
  if (static_cast<double>(truncated) != *finite) return std::nullopt;
  return truncated;
}

Json* Json::find(std::string_view key) { return const_cast<Json*>(std::as_const(*this).find(key)); }

const Json* Json::find(std::string_view key) const {
  if (const auto* members = get<Object>()) {
    for (const Member& member : *members) {
      if (member.key == key) return &member.value;
    }
  }
  return nullptr;
}

}  // namespace ringfence::transcript
