#include "ringfence/zones/zone.hpp"

#include <array>
#include <limits>

#include "zones/prepared_zone.hpp"

namespace ringfence {

using namespace detail;

namespace {

struct ShapeAlias {
  std::string_view name;
  Shape shape;
};

/// The canonical name of a shape precedes its aliases.
constexpr std::array<ShapeAlias, 9> shape_aliases{{
    {"cylinder", Shape::cylinder},
    {"circle", Shape::cylinder},
    {"sphere", Shape::sphere},
    {"box", Shape::box},
    {"poly", Shape::poly},
    {"polygon", Shape::poly},
    {"combo", Shape::combo},
    {"combination", Shape::combo},
    {"multi", Shape::combo},
}};

/// Calls `predicate` with each leaf shape of `zone` until it returns true, and returns whether it did.
bool any_of_solids(const ZoneDefinition& zone, const auto& predicate) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  switch (zone.shape) {
    case Shape::combo:
      return std::ranges::any_of(
          zone.zones, [&](const ZoneDefinition& child) { return any_of_solids(child, predicate); });
    case Shape::poly:
      return predicate(Prism(zone.points, zone.min_z.value_or(-infinity), zone.max_z.value_or(infinity)));
    case Shape::box:
      return predicate(Box{*zone.position,
                           {zone.size.x / 2, zone.size.y / 2, zone.size.z / 2},
                           RotationZ(zone.rotation_degrees)});
    case Shape::sphere:
      return predicate(Sphere{*zone.position, zone.radius});
    default:
      return predicate(
          Cylinder{*zone.position, zone.radius, zone.max_height.value_or(default_cylinder_half_height)});
  }
}

Vec3 compute_anchor(const ZoneDefinition& zone) {
  return zone.position ? *zone.position : compute_bounds(zone).centre;
}

std::optional<Error> validate_point_query(Vec3 point, const ZoneQuery& query,
                                          const std::optional<Attach>& attach) {
  return is_finite(point) ? validate_query(query, attach) : Error::invalid_point;
}

[[gnu::noinline]] Answer test_zone(const void* context, double x, double y, double z, double grace) {
  const auto& zone = *static_cast<const PreparedZone*>(context);
  if (const auto error = validate_point_query({x, y, z}, {.grace = grace}, zone.attach))
    return tl::unexpected(*error);
  return zone.is_within_distance({x, y, z}, get_max_distance(grace));
}

template <class Leaf>
[[gnu::flatten, gnu::noinline]] Answer test_solid(const void* context, double x, double y, double z,
                                                  double grace) {
  if (const auto error = validate_point_query({x, y, z}, {.grace = grace}, std::nullopt)) [[unlikely]]
    return tl::unexpected(*error);
  return static_cast<const Leaf*>(context)->is_within_distance({x, y, z}, get_max_distance(grace));
}

Answer test_prism(const void* context, double x, double y, double z, double grace) {
  // A point that a grid covers is finite, so it needs no further validation.
  const Grid* grid = static_cast<const IndexedPrism*>(context)->find_covering_grid({x, y, z});
  if (grid != nullptr && is_nonnegative_at_most(grace, zone_limits::grace_max)) [[likely]]
    return grid->is_within_distance({x, y}, get_max_distance(grace));
  return test_solid<IndexedPrism>(context, x, y, z, grace);
}

ContainsDispatch select_dispatch(const PreparedZone& zone) {
  if (zone.attach || zone.solids.size() > 1) return {test_zone, &zone};
  return std::visit(
      []<class Leaf>(const Leaf& leaf) {
        return ContainsDispatch{std::is_same_v<Leaf, IndexedPrism> ? test_prism : test_solid<Leaf>, &leaf};
      },
      zone.solids.front());
}

}  // namespace

Shape shape_named(std::string_view name) {
  const auto* found = std::ranges::find(shape_aliases, name, &ShapeAlias::name);
  return found != shape_aliases.end() ? found->shape : Shape::unknown;
}

std::string_view name_of(Shape shape) {
  const auto* found = std::ranges::find(shape_aliases, shape, &ShapeAlias::shape);
  return found != shape_aliases.end() ? found->name : "unknown";
}

PreparedZone::PreparedZone(const ZoneDefinition& definition, GridPolicy grid_policy)
    : attach(definition.attach),
      shape(definition.shape),
      bounds(compute_bounds(definition)),
      anchor(definition.position.value_or(bounds.centre)),
      rotation_degrees(get_declared_rotation(definition)),
      bounding_radius(length(to_xy(bounds.centre - anchor)) + bounds.radius) {
  any_of_solids(definition, [&]<class Leaf>(const Leaf& leaf) {
    if constexpr (std::is_same_v<Leaf, Prism>) {
      solids.emplace_back(std::in_place_type<IndexedPrism>, leaf, grid_policy);
      vertex_count += leaf.get_vertex_count();
    } else {
      solids.emplace_back(leaf);
    }
    return false;
  });
}

[[gnu::noinline]] bool PreparedZone::is_any_solid_within_distance(const Vec3& point,
                                                                  double max_distance) const {
  return std::ranges::any_of(
      solids, [&](const Solid& solid) { return detail::is_within_distance(solid, point, max_distance); });
}

Result<Zone> detail::prepare_zone(const ZoneDefinition& definition, GridPolicy grid_policy) {
  if (const auto error = validate_definition(definition)) return tl::unexpected(*error);
  return Zone(std::make_shared<PreparedZone>(definition, grid_policy));
}

Result<Zone> Zone::prepare(const ZoneDefinition& definition) {
  return prepare_zone(definition, GridPolicy::build_when_queried_often);
}

Zone::Zone(std::shared_ptr<const PreparedZone> prepared)
    : prepared_(std::move(prepared)), dispatch_(select_dispatch(*prepared_)) {}

Answer Zone::contains_transformed(const Vec3& point, const ZoneQuery& query) const {
  if (const auto error = validate_point_query(point, query, prepared_->attach)) return tl::unexpected(*error);
  return TransformedZone(*prepared_, query).contains(point);
}

[[gnu::flatten]] Answer contains_once(const ZoneDefinition& definition, Vec3 point, const ZoneQuery& query) {
  if (const auto error = validate_definition(definition)) return tl::unexpected(*error);
  if (const auto error = validate_point_query(point, query, definition.attach)) return tl::unexpected(*error);
  if (has_transform(query))
    point = ZoneTransform(compute_anchor(definition), get_declared_rotation(definition), query)
                .apply_inverse(point);
  return is_finite(point) && any_of_solids(definition, [&](const auto& solid) {
           return solid.is_within_distance(point, get_max_distance(query.grace));
         });
}

Shape Zone::shape() const { return prepared_->shape; }

const Bounds& Zone::bounds() const { return prepared_->bounds; }

Vec3 Zone::anchor() const { return prepared_->anchor; }

double Zone::rotation_degrees() const { return prepared_->rotation_degrees; }

const std::optional<Attach>& Zone::attach() const { return prepared_->attach; }

std::size_t Zone::vertex_count() const { return prepared_->vertex_count; }

}  // namespace ringfence
