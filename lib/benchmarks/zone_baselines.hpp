#pragma once

// The zone benchmarks' peers: what a programmer would use without the library.

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ringfence/ringfence.hpp>
#include <vector>

namespace ringfence::bench {

/// The textbook crossing-number test. It validates nothing, and its result on the boundary is arbitrary.
inline bool is_inside_polygon(const std::vector<Vec2>& ring, Vec2 point) {
  bool inside = false;
  Vec2 a = ring.back();
  for (const Vec2 b : ring) {
    if ((a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y))
      inside = !inside;
    a = b;
  }
  return inside;
}

/// Whether `point` is inside `ring`, or its squared distance to an edge is at most `max_distance_squared`.
inline bool is_near_polygon(const std::vector<Vec2>& ring, Vec2 point, double max_distance_squared) {
  if (is_inside_polygon(ring, point)) return true;
  Vec2 a = ring.back();
  for (const Vec2 b : ring) {
    const Vec2 edge{b.x - a.x, b.y - a.y};
    const Vec2 offset{point.x - a.x, point.y - a.y};
    const double t =
        std::clamp((offset.x * edge.x + offset.y * edge.y) / (edge.x * edge.x + edge.y * edge.y), 0.0, 1.0);
    const Vec2 residual{offset.x - edge.x * t, offset.y - edge.y * t};
    if (residual.x * residual.x + residual.y * residual.y <= max_distance_squared) return true;
    a = b;
  }
  return false;
}

/// Each shape's distance formula, with no validation. A box's sine and cosine are precomputed.
class FormulaZone {
 public:
  explicit FormulaZone(ZoneDefinition definition)
      : zone_(std::move(definition)),
        cos_(std::cos(zone_.rotation_degrees * std::numbers::pi / 180)),
        sin_(std::sin(zone_.rotation_degrees * std::numbers::pi / 180)) {}

  [[nodiscard]] bool contains(Vec3 point, double grace) const {
    const auto square_excess = [](double excess) { return excess > 0 ? excess * excess : 0; };
    const double max_distance = grace + 1e-9;
    if (zone_.shape == Shape::poly) {
      const double max_planar_squared = max_distance * max_distance -
                                        square_excess(zone_.min_z.value_or(point.z) - point.z) -
                                        square_excess(point.z - zone_.max_z.value_or(point.z));
      return max_planar_squared >= 0 && is_near_polygon(zone_.points, {point.x, point.y}, max_planar_squared);
    }
    const Vec3 d{point.x - zone_.position->x, point.y - zone_.position->y, point.z - zone_.position->z};
    if (zone_.shape == Shape::sphere)
      return d.x * d.x + d.y * d.y + d.z * d.z <= square_excess(zone_.radius + max_distance);
    if (zone_.shape == Shape::cylinder) {
      return square_excess(std::sqrt(d.x * d.x + d.y * d.y) - zone_.radius) +
                 square_excess(std::abs(d.z) - zone_.max_height.value_or(6)) <=
             max_distance * max_distance;
    }
    return square_excess(std::abs(d.x * cos_ + d.y * sin_) - zone_.size.x / 2) +
               square_excess(std::abs(d.y * cos_ - d.x * sin_) - zone_.size.y / 2) +
               square_excess(std::abs(d.z) - zone_.size.z / 2) <=
           max_distance * max_distance;
  }

 private:
  ZoneDefinition zone_;
  double cos_;
  double sin_;
};

/// Owns prepared GEOS polygons and their query points, so that all are created before timing starts.
class GeosPolygons {
 public:
  GeosPolygons() = default;
  GeosPolygons(const GeosPolygons&) = delete;
  GeosPolygons& operator=(const GeosPolygons&) = delete;
  ~GeosPolygons() {
    for (const GEOSPreparedGeometry* polygon : polygons_) GEOSPreparedGeom_destroy_r(context_, polygon);
    for (GEOSGeometry* geometry : geometries_) GEOSGeom_destroy_r(context_, geometry);
    GEOS_finish_r(context_);
  }

  void add_polygon(std::vector<Vec2> ring) {
    ring.push_back(ring.front());
    GEOSCoordSequence* vertices =
        GEOSCoordSeq_copyFromBuffer_r(context_, &ring.front().x, static_cast<unsigned>(ring.size()), 0, 0);
    geometries_.push_back(
        GEOSGeom_createPolygon_r(context_, GEOSGeom_createLinearRing_r(context_, vertices), nullptr, 0));
    polygons_.push_back(GEOSPrepare_r(context_, geometries_.back()));
  }

  const GEOSGeometry* create_point(Vec3 point) {
    return geometries_.emplace_back(GEOSGeom_createPointFromXY_r(context_, point.x, point.y));
  }

  [[nodiscard]] bool is_within_distance(std::size_t polygon_index, const GEOSGeometry* point,
                                        double distance) const {
    const GEOSPreparedGeometry* polygon = polygons_[polygon_index];
    return (distance == 0 ? GEOSPreparedIntersects_r(context_, polygon, point)
                          : GEOSPreparedDistanceWithin_r(context_, polygon, point, distance)) == 1;
  }

 private:
  GEOSContextHandle_t context_ = GEOS_init_r();
  std::vector<GEOSGeometry*> geometries_;
  std::vector<const GEOSPreparedGeometry*> polygons_;
};

}  // namespace ringfence::bench
