#include "lint/polygon_checks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lint/geometry.hpp"

namespace ringfence::lint {
namespace {

struct Edge {
  Vec2 from;
  Vec2 to;
};

/// Whether the endpoints of `other` are on opposite sides of the line through `line`, and neither touches it.
bool straddles(const Edge& line, const Edge& other) {
  const Vec2 direction = line.to - line.from;
  const auto [low, high] =
      std::minmax({cross(direction, other.from - line.from), cross(direction, other.to - line.from)});
  return low < 0 && high > 0 && std::min(-low, high) > 1e-9 * length(direction);
}

void check_self_crossing(const Definition& zone, const std::vector<Vec2>& ring, Findings& findings) {
  for (std::size_t second = 2; second < ring.size(); ++second) {
    const Edge b{ring[second], ring[(second + 1) % ring.size()]};
    for (std::size_t first = 0; first + 1 < second; ++first) {
      const Edge a{ring[first], ring[first + 1]};
      if (!straddles(b, a) || !straddles(a, b)) continue;
      const Vec2 point = a.from + (a.to - a.from) * (cross(b.from - a.from, b.to - b.from) /
                                                     cross(a.to - a.from, b.to - b.from));
      findings.push_back(
          {zone.location, check::self_crossing,
           fmt::format("the ring crosses itself at ({}, {}), where the edges after vertices {} and {} meet",
                       round_to_thousandths(point.x), round_to_thousandths(point.y), first + 1, second + 1),
           fmt::format(
               "list the vertices in order around the outline; reversing {} to {} undoes this crossing",
               first + 2, second + 1)});
      return;
    }
  }
}

void check_height_range(const Definition& zone, Findings& findings) {
  if (zone.json.find("minZ") != nullptr || zone.json.find("maxZ") != nullptr) return;
  std::vector<double> heights;
  for (const Json& vertex : get_items(zone.json.find("points"))) {
    const std::optional<transcript::Point> point = transcript::parse_point(vertex);
    if (point && std::isfinite(point->z)) heights.push_back(point->z);
  }
  // With z = 0 throughout, these are 2-D points that were written as 3-D vectors.
  if (std::ranges::all_of(heights, [](double height) { return height == 0; })) return;
  const auto [low, high] = std::ranges::minmax(heights);
  const Json* thickness = zone.json.find("thickness");
  const double margin = (thickness != nullptr ? thickness->number().value_or(4) : 4) / 2;
  findings.push_back(
      {zone.location, check::no_height_range,
       "the z of the vertices is ignored, and without a height range the zone is vertically unbounded",
       fmt::format("add minZ and maxZ, such as {} and {}; for an unbounded column, remove the vertices' z",
                   round_to_thousandths(low - margin), round_to_thousandths(high + margin))});
}

}  // namespace

void check_polygon(const Definition& zone, const std::vector<Vec2>& ring, Findings& findings) {
  // The search is quadratic, and the library rejects a ring of this size anyway.
  constexpr std::size_t max_vertex_count = 1024;
  if (ring.size() <= max_vertex_count) check_self_crossing(zone, ring, findings);
  check_height_range(zone, findings);
}

}  // namespace ringfence::lint
