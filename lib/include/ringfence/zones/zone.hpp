#pragma once

#include <memory>
#include <optional>

#include "ringfence/error.hpp"
#include "ringfence/zones/definition.hpp"
#include "ringfence/zones/limits.hpp"

namespace ringfence {

/// A vertical cylinder that encloses a zone (Z9), in world units.
struct Bounds {
  Vec3 centre{};
  double radius = 0;
  /// The height range. A limit is empty if the zone is unbounded on that side.
  std::optional<double> min_z{};
  std::optional<double> max_z{};
};

/// Options of a containment test.
struct ZoneQuery {
  /// Points at most this far from the zone count as inside (Z4). From 0 to 2000 world units.
  double grace = 0;
  /// Translates the zone so that its anchor is at this position (Z6). Required if the zone has `attach`.
  std::optional<Vec3> origin{};
  /// Replaces the declared rotation, rotating the zone about the vertical axis through its anchor (Z6).
  std::optional<double> rotation_degrees{};
};

namespace detail {

struct PreparedZone;

/// Returns true if `query` translates or rotates the zone.
inline bool has_transform(const ZoneQuery& query) { return query.origin || query.rotation_degrees; }

/// The containment test for a query without a transform. `function` is selected once for the zone's shape,
/// and takes scalars so that they are passed in registers.
struct ContainsDispatch {
  Answer (*function)(const void* context, double x, double y, double z, double grace);
  const void* context;
};

}  // namespace detail

/// A validated, immutable zone, optimised for repeated queries. Copies share their data, and any number of
/// threads may query it concurrently.
class Zone {
 public:
  /// Validates `definition` and copies its geometry.
  /// Errors (Z11): `unknown_shape`, `invalid_position`, `invalid_rotation`; those of the shape;
  /// `invalid_attach`.
  /// - Cylinder: `invalid_radius`, `invalid_max_height`.
  /// - Sphere: `invalid_radius`, `max_height_unsupported`.
  /// - Box: `invalid_size`.
  /// - Polygon: `invalid_points`, `too_many_points`, `degenerate_polygon`, `invalid_height_range`.
  /// - Combo: `zone_nesting_too_deep`, `invalid_zones`, `too_many_zones`, then those of each child.
  [[nodiscard]] static Result<Zone> prepare(const ZoneDefinition& definition);

  /// Returns whether `point` is inside the zone. Faces, edges and vertices are inside (Z2). A polygon that is
  /// queried often allocates a grid index, once.
  /// Errors: `invalid_point` (not finite); then for `query`, `invalid_grace`, `invalid_origin`,
  /// `invalid_rotation`, `origin_required`.
  Answer contains(Vec3 point, const ZoneQuery& query = {}) const {
    if (detail::has_transform(query)) return contains_transformed(point, query);
    return dispatch_.function(dispatch_.context, point.x, point.y, point.z, query.grace);
  }

  /// Returns the shape of the definition.
  [[nodiscard]] Shape shape() const;
  /// Returns the bounds at the declared position and rotation.
  [[nodiscard]] const Bounds& bounds() const;
  /// Returns the point that `ZoneQuery::origin` repositions: the definition's `position`, or else the centre
  /// of the bounds.
  [[nodiscard]] Vec3 anchor() const;
  /// Returns the declared rotation of a box or a polygon, and 0 for any other shape (Z7).
  [[nodiscard]] double rotation_degrees() const;
  /// Returns the definition's `attach`.
  [[nodiscard]] const std::optional<Attach>& attach() const;
  /// Returns the total number of vertices of the zone's polygons.
  [[nodiscard]] std::size_t vertex_count() const;

  /// Internal. Use `prepare`.
  explicit Zone(std::shared_ptr<const detail::PreparedZone> prepared);
  /// Internal.
  [[nodiscard]] const detail::PreparedZone& get_prepared() const { return *prepared_; }

 private:
  Answer contains_transformed(const Vec3& point, const ZoneQuery& query) const;

  std::shared_ptr<const detail::PreparedZone> prepared_;
  detail::ContainsDispatch dispatch_;
};

/// Returns the same result or error as `Zone::prepare(definition)` followed by `contains(point, query)`,
/// without constructing a `Zone`. Faster for a definition that is queried only once.
Answer contains_once(const ZoneDefinition& definition, Vec3 point, const ZoneQuery& query = {});

}  // namespace ringfence
