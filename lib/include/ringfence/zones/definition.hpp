#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "ringfence/kernel/ids.hpp"
#include "ringfence/vec.hpp"

namespace ringfence {

/// The shape of a zone (Z1). A `poly` is a vertically extruded polygon, and a `combo` is a union of zones.
enum class Shape : std::uint8_t { cylinder, sphere, box, poly, combo, unknown };

/// Parses `name` as the name of a shape, or as one of the aliases "circle", "polygon", "combination" and
/// "multi". Returns `Shape::unknown` for any other string, which `Zone::prepare` rejects.
[[nodiscard]] Shape shape_named(std::string_view name);
/// Returns the canonical name of `shape`, or "unknown". The string is never deallocated.
[[nodiscard]] std::string_view name_of(Shape shape);

/// The body that a zone follows (S6). Set `entity` or `player`. If both are set, `entity` is used.
struct Attach {
  /// Not negative. 0 selects the local player's character.
  std::optional<EntityId> entity{};
  /// Selects the current character of this player.
  std::optional<PlayerId> player{};
  /// From the body to the zone's anchor, in world units. Must be finite.
  Vec3 offset{};
  /// If true, the zone and `offset` rotate with the body's yaw.
  bool follow_heading = false;
};

/// The unvalidated description of a zone, for `Zone::prepare`. Z is up, and lengths are in world units. Each
/// shape reads the fields that name it and ignores the others.
struct ZoneDefinition {
  Shape shape = Shape::cylinder;
  /// Cylinder, sphere, box: the centre. Required.
  /// Polygon, combo: the anchor. Defaults to the centre of the bounds.
  std::optional<Vec3> position{};
  /// Cylinder, sphere: greater than 0 and at most 2000.
  double radius = 0;
  /// Cylinder: the extent above the centre, and also below it. Greater than 0 and at most 2000. Defaults to
  /// 6. Setting it on a sphere is an error.
  std::optional<double> max_height{};
  /// Box: the full length of each side. Greater than 0 and at most 4000.
  Vec3 size{};
  /// Box: rotates it about Z, from +X toward +Y.
  /// Polygon: declares the heading that the vertices already have, and does not rotate them.
  double rotation_degrees = 0;
  /// Polygon: 3 to 512 vertices in world coordinates, in either winding order.
  std::vector<Vec2> points{};
  /// Polygon: the height range. An empty limit leaves that side unbounded.
  std::optional<double> min_z{};
  std::optional<double> max_z{};
  /// Combo: 1 to 64 children. At most 4 combos may be nested.
  std::vector<ZoneDefinition> zones{};
  /// If set, the zone follows a body, and every query needs an `origin`. Not allowed on a combo's child.
  std::optional<Attach> attach{};
};

}  // namespace ringfence
