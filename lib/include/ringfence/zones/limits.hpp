#pragma once

#include <cstddef>

/// The inclusive limits on zone definitions and queries (Z10). Lengths are in world units.
namespace ringfence::zone_limits {

/// The largest `ZoneDefinition::radius`.
inline constexpr double radius_max = 2000;
/// The largest `ZoneDefinition::max_height`.
inline constexpr double height_max = 2000;
/// The largest component of `ZoneDefinition::size`.
inline constexpr double size_max = 4000;
/// The range of a polygon's vertex count.
inline constexpr std::size_t points_min = 3;
inline constexpr std::size_t points_max = 512;
/// The smallest absolute value of a polygon's signed area, in square world units.
inline constexpr double area_min = 1e-6;
/// The largest number of direct children of a combo.
inline constexpr std::size_t children_max = 64;
/// The largest number of nested combos.
inline constexpr int combo_depth_max = 4;
/// The largest `ZoneQuery::grace`.
inline constexpr double grace_max = 2000;

}  // namespace ringfence::zone_limits
