#include "transcript/fields.hpp"

namespace ringfence::transcript {

std::optional<Point> parse_point(const Json& json) {
  const auto* items = json.get<Json::Array>();
  if (items != nullptr && items->size() != 3) return std::nullopt;
  const auto get_coordinate = [&](std::size_t index, std::string_view key) {
    const Json* value = items != nullptr ? &(*items)[index] : json.find(key);
    return value != nullptr ? value->number() : std::nullopt;
  };
  const auto x = get_coordinate(0, "x");
  const auto y = get_coordinate(1, "y");
  const auto z = get_coordinate(2, "z");
  if (!x || !y || !z) return std::nullopt;
  return Point{*x, *y, *z};
}

}  // namespace ringfence::transcript
