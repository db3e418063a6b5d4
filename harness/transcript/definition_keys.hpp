#pragma once

// The keys that the library reads in definitions, points and query options.

#include <span>

#include "transcript/fields.hpp"

namespace ringfence::transcript {

inline constexpr auto point_keys = make_name_array("x", "y", "z");
inline constexpr auto attach_keys = make_name_array("entity", "player", "offset", "followHeading");
inline constexpr auto curve_keys = make_name_array("rate", "base", "min", "max", "keys", "throwsAt");
inline constexpr auto option_keys =
    make_name_array("grace", "origin", "rotation", "bucket", "maxAgeMs", "limit");
inline constexpr auto zone_keys =
    make_name_array("shape", "position", "radius", "maxHeight", "size", "rotation", "points", "minZ", "maxZ",
                    "zones", "attach", "id", "hysteresis", "enterEvent", "exitEvent");

using Keys = std::span<const std::string_view>;

/// Returns the known keys in the value of `key`, or in its items if that value is an array.
inline Keys get_nested_keys(std::string_view key) {
  if (key == "zones") return zone_keys;
  if (key == "attach") return attach_keys;
  const bool contains_points =
      key == "position" || key == "size" || key == "points" || key == "offset" || key == "origin";
  return contains_points ? point_keys : Keys();
}

}  // namespace ringfence::transcript
