#pragma once

#include "ringfence/zones/zone.hpp"
#include "transcript/json.hpp"

namespace ringfence::view {

/// Measures a zone and produces its outlines. All measurements use the library's containment test.
class ZoneOutline {
 public:
  /// Returns null if the library rejects `definition`.
  [[nodiscard]] static std::shared_ptr<const ZoneOutline> create(const ZoneDefinition& definition);

  [[nodiscard]] const Zone& get_zone() const { return zone_; }
  /// Returns the smallest grace with which the zone contains `point`, or infinity if there is none.
  [[nodiscard]] double compute_distance(Vec3 point, ZoneQuery placement) const;
  /// Returns whether the zone contains `point` when heights are ignored.
  [[nodiscard]] bool contains_from_above(Vec3 point, ZoneQuery placement) const;

  /// Returns the zone's circles and polygons, each with its height range.
  [[nodiscard]] transcript::Json serialize_parts() const;
  /// Returns the polylines at distance `margin` from the zone, viewed from above.
  [[nodiscard]] transcript::Json compute_offset_outline(double margin) const;

 private:
  struct Part {
    Shape shape;
    Bounds bounds;
    /// Empty for a cylinder or a sphere.
    std::vector<Vec2> corners;
  };

  ZoneOutline(Zone zone, Zone flattened_zone)
      : zone_(std::move(zone)), flattened_zone_(std::move(flattened_zone)) {}
  void add_parts(const ZoneDefinition& definition);

  Zone zone_;
  /// `zone_` with every part moved to height 0.
  Zone flattened_zone_;
  std::vector<Part> parts_;
};

}  // namespace ringfence::view
