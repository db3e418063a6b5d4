#pragma once

#include "ringfence/zones/zone.hpp"
#include "zones/solids.hpp"

namespace ringfence::detail {

/// The default of `ZoneDefinition::max_height` (Z1).
inline constexpr double default_cylinder_half_height = 6;

/// The immutable data of a `Zone`.
struct PreparedZone {
  /// `definition` must have passed `validate_definition`.
  PreparedZone(const ZoneDefinition& definition, GridPolicy grid_policy);

  /// Returns true if `point` is within `max_distance` of the zone. `point` must be finite and in the zone's
  /// local frame.
  [[nodiscard]] bool is_within_distance(const Vec3& point, double max_distance) const {
    return solids.size() == 1 ? detail::is_within_distance(solids.front(), point, max_distance)
                              : is_any_solid_within_distance(point, max_distance);
  }
  [[nodiscard]] bool is_any_solid_within_distance(const Vec3& point, double max_distance) const;

  /// The leaf shapes. Nested combos are flattened, because a combo is the union of its leaves.
  std::vector<Solid> solids;
  std::optional<Attach> attach;
  Shape shape;
  Bounds bounds;
  Vec3 anchor;
  double rotation_degrees;
  /// The greatest horizontal distance from the anchor to the bounds. It does not depend on the rotation.
  double bounding_radius;
  std::size_t vertex_count = 0;
};

/// `Zone::prepare` with a choice of `grid_policy`.
Result<Zone> prepare_zone(const ZoneDefinition& definition, GridPolicy grid_policy);

/// Returns the first error in `definition`, in the order of Z11.
std::optional<Error> validate_definition(const ZoneDefinition& definition);

/// Returns the first error in `query`, for a zone with `attach`.
inline std::optional<Error> validate_query(const ZoneQuery& query, const std::optional<Attach>& attach) {
  const bool grace_in_range = is_nonnegative_at_most(query.grace, zone_limits::grace_max) || query.grace == 0;
  if (!grace_in_range) return Error::invalid_grace;
  if (query.origin && !is_finite(*query.origin)) return Error::invalid_origin;
  if (query.rotation_degrees && !std::isfinite(*query.rotation_degrees)) return Error::invalid_rotation;
  if (!query.origin && attach) return Error::origin_required;
  return std::nullopt;
}

/// `definition` must have passed `validate_definition`.
Bounds compute_bounds(const ZoneDefinition& definition);

/// Returns degrees. Only a box or a polygon has a declared rotation (Z7).
inline double get_declared_rotation(const ZoneDefinition& zone) {
  return zone.shape == Shape::box || zone.shape == Shape::poly ? zone.rotation_degrees : 0;
}

/// Added to every grace, so that a point written in decimal is inside a face that binary cannot represent
/// exactly (Z5).
inline constexpr double tolerance = 1e-9;

inline double get_max_distance(double grace) { return grace + tolerance; }

/// The translation and rotation that a query applies to a zone.
struct ZoneTransform {
  ZoneTransform(Vec3 zone_anchor, double declared_degrees, const ZoneQuery& query)
      : anchor(zone_anchor), origin(query.origin.value_or(anchor)) {
    if (query.rotation_degrees)
      rotation = RotationZ::from_difference(declared_degrees, *query.rotation_degrees);
  }

  /// Maps `point` to the zone's local frame. Transforming the point instead of the zone makes the cost
  /// independent of the shape (Z6).
  [[nodiscard]] Vec3 apply_inverse(Vec3 point) const {
    const Vec3 offset = point - origin;
    return anchor + (rotation ? rotation->apply_inverse(offset) : offset);
  }

  Vec3 anchor;
  Vec3 origin;
  std::optional<RotationZ> rotation;
};

/// A zone with a query's transform and grace, for testing many finite points. The query must have passed
/// `validate_query`.
class TransformedZone {
 public:
  TransformedZone(const PreparedZone& zone, const ZoneQuery& query)
      : zone_(zone),
        max_distance_(get_max_distance(query.grace)),
        has_transform_(has_transform(query)),
        transform_(zone.anchor, zone.rotation_degrees, query) {}

  [[nodiscard]] bool contains(Vec3 point) const {
    if (has_transform_) point = transform_.apply_inverse(point);
    return is_finite(point) && zone_.is_within_distance(point, max_distance_);
  }

  [[nodiscard]] Vec3 get_origin() const { return transform_.origin; }

  /// Returns an upper bound on the horizontal distance from the origin to any contained point.
  [[nodiscard]] double get_bounding_radius() const {
    const double radius = zone_.bounding_radius + max_distance_;
    return radius + Aabb2::enclose(to_xy(transform_.anchor)).expand(radius).get_error_bound() +
           Aabb2::enclose(to_xy(transform_.origin)).get_error_bound();
  }

 private:
  const PreparedZone& zone_;
  double max_distance_;
  bool has_transform_;
  ZoneTransform transform_;
};

}  // namespace ringfence::detail
