#include "view/zone_outline.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "ringfence/zones/limits.hpp"
#include "ringfence/zones/service.hpp"
#include "view/track.hpp"

namespace ringfence::view {
namespace {

using transcript::Json;
using Polyline = std::vector<Vec2>;

constexpr double two_pi = 2 * std::numbers::pi;
constexpr double unbounded = std::numeric_limits<double>::infinity();

ZoneDefinition flatten_zone(ZoneDefinition zone) {
  if (zone.position) zone.position->z = 0;
  zone.min_z = zone.max_z = std::nullopt;
  for (ZoneDefinition& child : zone.zones) child = flatten_zone(std::move(child));
  return zone;
}

Vec2 offset_point(Vec2 from, double angle, double length) {
  return {from.x + std::cos(angle) * length, from.y + std::sin(angle) * length};
}

Vec2 interpolate(Vec2 a, Vec2 b, double fraction) {
  return {std::lerp(a.x, b.x, fraction), std::lerp(a.y, b.y, fraction)};
}

Polyline compute_box_corners(const ZoneDefinition& box) {
  const double angle = std::fmod(box.rotation_degrees, 360) / 360 * two_pi;
  const auto compute_corner = [&](double along, double across) {
    const Vec2 side = offset_point({box.position->x, box.position->y}, angle, along * box.size.x);
    return offset_point(side, angle + two_pi / 4, across * box.size.y);
  };
  return {compute_corner(-0.5, -0.5), compute_corner(0.5, -0.5), compute_corner(0.5, 0.5),
          compute_corner(-0.5, 0.5)};
}

void add_arc(Polyline& line, Vec2 centre, double radius, double start, double sweep,
             int segments_per_circle) {
  const int segment_count = 1 + static_cast<int>(std::abs(sweep) / two_pi * segments_per_circle);
  for (int segment_index = 0; segment_index <= segment_count; ++segment_index)
    line.push_back(offset_point(centre, start + sweep * segment_index / segment_count, radius));
}

/// Returns the edges moved by `offset` and joined by arcs. The result may intersect the polygon.
Polyline offset_polygon(Polyline corners, double offset) {
  const auto is_equal = [](Vec2 a, Vec2 b) { return a.x == b.x && a.y == b.y; };
  corners.erase(std::ranges::unique(corners, is_equal).begin(), corners.end());
  if (corners.size() > 1 && is_equal(corners.front(), corners.back())) corners.pop_back();
  const auto compute_normal_angle = [](Vec2 a, Vec2 b) { return std::atan2(a.x - b.x, b.y - a.y); };

  Polyline line;
  for (std::size_t index = 0; index < corners.size(); ++index) {
    const Vec2 a = corners[index];
    const Vec2 b = corners[(index + 1) % corners.size()];
    const double angle = compute_normal_angle(a, b);
    const double length = std::hypot(b.x - a.x, b.y - a.y);
    const int segment_count = static_cast<int>(std::clamp(length / std::abs(offset), 2.0, 32.0));
    for (int segment_index = 0; segment_index < segment_count; ++segment_index)
      line.push_back(
          offset_point(interpolate(a, b, static_cast<double>(segment_index) / segment_count), angle, offset));
    const double next_angle = compute_normal_angle(b, corners[(index + 2) % corners.size()]);
    add_arc(line, b, offset, angle, std::remainder(next_angle - angle, two_pi), 48);
  }
  return line;
}

/// Returns the parts of `line` whose points satisfy `predicate`.
std::vector<Polyline> clip_polyline(const Polyline& line, const auto& predicate) {
  const auto find_boundary = [&](Vec2 passing, Vec2 failing) {
    for (int iteration = 0; iteration < 16; ++iteration) {
      const Vec2 middle = interpolate(passing, failing, 0.5);
      (predicate(middle) ? passing : failing) = middle;
    }
    return passing;
  };
  std::vector<Polyline> polylines;
  bool was_passing = false;
  for (std::size_t index = 0; index < line.size(); ++index) {
    const bool passing = predicate(line[index]);
    if (passing && !was_passing) polylines.emplace_back();
    if (passing && !was_passing && index > 0)
      polylines.back().push_back(find_boundary(line[index], line[index - 1]));
    if (was_passing && !passing) polylines.back().push_back(find_boundary(line[index - 1], line[index]));
    if (passing) polylines.back().push_back(line[index]);
    was_passing = passing;
  }
  return polylines;
}

Json to_json_coordinates(const Polyline& line) {
  Json::Array numbers;
  for (const Vec2 point : line)
    numbers.insert(numbers.end(), {to_rounded_json(point.x), to_rounded_json(point.y)});
  return numbers;
}

}  // namespace

std::shared_ptr<const ZoneOutline> ZoneOutline::create(const ZoneDefinition& definition) {
  Result<Zone> zone = Zone::prepare(definition);
  if (!zone) return nullptr;
  ZoneOutline outline(std::move(*zone), Zone::prepare(flatten_zone(definition)).value());
  outline.add_parts(definition);
  return std::make_shared<const ZoneOutline>(std::move(outline));
}

void ZoneOutline::add_parts(const ZoneDefinition& definition) {
  if (definition.shape == Shape::combo) {
    for (const ZoneDefinition& child : definition.zones) add_parts(child);
    return;
  }
  Part& part = parts_.emplace_back(Part{definition.shape, Zone::prepare(definition).value().bounds(), {}});
  if (definition.shape == Shape::box) part.corners = compute_box_corners(definition);
  if (definition.shape == Shape::poly) part.corners = definition.points;
}

double ZoneOutline::compute_distance(Vec3 point, ZoneQuery placement) const {
  const auto contains_with_grace = [&](double grace) {
    placement.grace = grace;
    return static_cast<bool>(zone_.contains(point, placement));
  };
  double low = 0;
  double high = zone_limits::grace_max;
  if (contains_with_grace(low)) return 0;
  if (!contains_with_grace(high)) return unbounded;
  while (high - low > 1e-9) {
    const double middle = (low + high) / 2;
    (contains_with_grace(middle) ? high : low) = middle;
  }
  return std::max(std::round(high * 1e8), 1.0) / 1e8;  // The last digit is the library's tolerance.
}

bool ZoneOutline::contains_from_above(Vec3 point, ZoneQuery placement) const {
  if (placement.origin) placement.origin->z = flattened_zone_.anchor().z;
  return static_cast<bool>(flattened_zone_.contains({point.x, point.y, 0}, placement));
}

Json ZoneOutline::serialize_parts() const {
  Json::Array parts;
  for (const auto& [shape, bounds, corners] : parts_) {
    Json::Object part{{"low", to_rounded_json(bounds.min_z.value_or(-unbounded))},
                      {"high", to_rounded_json(bounds.max_z.value_or(unbounded))},
                      {"isSphere", shape == Shape::sphere}};
    if (corners.empty()) {
      part.push_back(
          {"circle", Json::Array{to_rounded_json(bounds.centre.x), to_rounded_json(bounds.centre.y),
                                 to_rounded_json(bounds.radius)}});
    } else {
      part.push_back({"corners", to_json_coordinates(corners)});
    }
    parts.emplace_back(std::move(part));
  }
  return parts;
}

Json ZoneOutline::compute_offset_outline(double margin) const {
  Json::Array polylines;
  // Each point is tested against every edge, by a query whose grace is limited to `grace_max`.
  if (to_thousandths(margin) <= 0 || margin > zone_limits::grace_max ||
      zone_.vertex_count() > ZoneService::vertices_max)
    return polylines;
  const auto is_outside_margin = [&](Vec2 point) {
    return !contains_from_above({point.x, point.y, 0},
                                {.grace = margin * 0.999, .origin = flattened_zone_.anchor()});
  };
  const auto add_clipped = [&](const Polyline& line) {
    for (const Polyline& polyline : clip_polyline(line, is_outside_margin))
      polylines.push_back(to_json_coordinates(polyline));
  };
  for (const Part& part : parts_) {
    if (part.corners.empty()) {
      Polyline circle;
      add_arc(circle, {part.bounds.centre.x, part.bounds.centre.y}, part.bounds.radius + margin, 0, two_pi,
              180);
      add_clipped(circle);
    } else {
      add_clipped(offset_polygon(part.corners, margin));
      add_clipped(offset_polygon(part.corners, -margin));
    }
  }
  return polylines;
}

}  // namespace ringfence::view
