// Properties that relate the library's results to each other, and so need no model.

#include "generate/generator.hpp"
#include "property.hpp"
#include "valid_zone.hpp"

namespace ringfence::test {
namespace {

using generate::translate;

/// A generated zone, and points on or just beside its surface.
class SampledZone {
 public:
  explicit SampledZone(std::optional<Shape> shape = std::nullopt)
      : definition(generate_valid_zone(
            [this] { return generate::ZoneGenerator(rng, {100.1, -40.7, 3}).make_zone(); }, shape)) {}

  [[nodiscard]] Zone prepare() const { return *Zone::prepare(definition); }
  double pick_grace() { return rng.pick({0.0, 0.0, 0.5, 2.0}); }
  /// Coarse steps avoid the library's tolerance, for properties that compare two differently rounded results.
  Vec3 sample_point(const ZoneQuery& query, bool use_fine_steps = true) {
    return generate::BoundarySampler(rng, use_fine_steps).sample_zone(definition, query);
  }

  generate::Rng rng{draw_seed()};
  ZoneDefinition definition;
};

bool is_inside(const ZoneDefinition& definition, Vec3 point, const ZoneQuery& query) {
  const Answer result = Zone::prepare(definition)->contains(point, query);
  RC_ASSERT(!result.refused());
  return static_cast<bool>(result);
}

TEST(Zones, GraceIsMonotonic) {
  check_property(3000, 0.1, [] {
    SampledZone sampled;
    const double smaller_grace = sampled.pick_grace();
    const double larger_grace = smaller_grace + sampled.rng.pick({1e-9, 0.125, 3.0});
    const Vec3 point = sampled.sample_point({larger_grace});
    const bool is_inside_smaller = is_inside(sampled.definition, point, {smaller_grace});
    const bool is_inside_larger = is_inside(sampled.definition, point, {larger_grace});
    RC_ASSERT(is_inside_larger || !is_inside_smaller);
    return is_inside_larger != is_inside_smaller;
  });
}

TEST(Zones, WindingAndFirstVertexDoNotMatter) {
  check_property(3000, 0.3, [] {
    SampledZone sampled(Shape::poly);
    ZoneDefinition other = sampled.definition;
    if (sampled.rng.next_bool(0.5)) std::ranges::reverse(other.points);
    std::ranges::rotate(other.points,
                        other.points.begin() + draw_int(0, static_cast<int>(other.points.size()) - 1));
    const ZoneQuery query{sampled.pick_grace()};
    const Vec3 point = sampled.sample_point(query);
    RC_ASSERT(is_inside(other, point, query) == is_inside(sampled.definition, point, query));
    return is_inside(other, point, query);
  });
}

TEST(Zones, ResitingAZoneEqualsMovingThePoint) {
  check_property(3000, 0.3, [] {
    SampledZone sampled;
    const Zone zone = sampled.prepare();
    const double grace = sampled.pick_grace();
    const Vec3 point = sampled.sample_point({grace}, false);
    const Vec3 origin{draw_eighths(-50, 50), draw_eighths(-50, 50), draw_eighths(-50, 50)};
    const double rotation = draw_int(-400, 400);
    const Vec3 transformed = translate(
        origin, generate::rotate_z(translate(point, zone.anchor(), -1), rotation - zone.rotation_degrees()));
    RC_ASSERT(is_inside(sampled.definition, transformed, {grace, origin, rotation}) ==
              is_inside(sampled.definition, point, {grace}));
    return is_inside(sampled.definition, point, {grace});
  });
}

TEST(Zones, AComboIsTheUnionOfItsChildren) {
  check_property(2000, 0.1, [] {
    SampledZone sampled(Shape::combo);
    const ZoneQuery query{sampled.pick_grace()};
    const Vec3 point = sampled.sample_point(query);
    const auto containing_count =
        std::ranges::count_if(sampled.definition.zones,
                              [&](const ZoneDefinition& child) { return is_inside(child, point, query); });
    RC_ASSERT(is_inside(sampled.definition, point, query) == (containing_count > 0));
    return containing_count > 0 && containing_count < std::ssize(sampled.definition.zones);
  });
}

TEST(Zones, TheBoundsHoldTheShape) {
  check_property(3000, 0.3, [] {
    SampledZone sampled;
    const Vec3 point = sampled.sample_point({});
    if (!is_inside(sampled.definition, point, {})) return false;
    const Bounds bounds = sampled.prepare().bounds();
    const Vec3 offset = translate(point, bounds.centre, -1);
    constexpr double tolerance = 2e-9;
    RC_ASSERT(std::sqrt(offset.x * offset.x + offset.y * offset.y) <= bounds.radius + tolerance);
    RC_ASSERT(point.z >= bounds.min_z.value_or(point.z) - tolerance);
    RC_ASSERT(point.z <= bounds.max_z.value_or(point.z) + tolerance);
    return true;
  });
}

TEST(Zones, PlayersInAgreesWithContainsPlayer) {
  check_property(1000, 0.5, [] {
    SampledZone sampled;
    generate::Rng& rng = sampled.rng;
    const PlayerQuery query{sampled.pick_grace(), rng.next_optional(0.3, Vec3{5, 6, 7}),
                            rng.next_optional(0.3, 37.0), rng.next_optional<std::int64_t>(0.3, 1),
                            rng.next_optional(0.3, 4.0)};
    Kernel kernel(nullptr);
    for (PlayerId player = 1; player <= 8; ++player) {
      kernel.roster().join(
          player, {.position = rng.next_optional(
                       0.9, sampled.sample_point({query.grace, query.origin, query.rotation_degrees})),
                   .bucket = rng.next_int(0, 1)});
      kernel.advance(std::chrono::milliseconds(1));
    }
    const std::vector<PlayerInZone> entries = *players_in(kernel, sampled.prepare(), query);
    for (PlayerId player = 1; player <= 8; ++player) {
      RC_ASSERT(std::ranges::count(entries, player, &PlayerInZone::player) ==
                (contains_player(kernel, player, sampled.prepare(), query) ? 1 : 0));
    }
    RC_ASSERT(std::ranges::is_sorted(
        entries, {}, [](const PlayerInZone& entry) { return std::pair(entry.distance, entry.player); }));
    return !entries.empty() && entries.size() < 8;
  });
}

Band draw_band() {
  const double inner = draw_eighths(0, 20);
  return {{draw_eighths(-99, 99), draw_eighths(-99, 99), draw_eighths(-99, 99)},
          inner,
          inner + draw_eighths(0, 5),
          draw_eighths(0, 8),
          *rc::gen::element(Up::y, Up::z)};
}

TEST(Boundaries, AreInclusiveInBandsAndZones) {
  check_property(1000, 0.8, [] {
    const Band band = draw_band();
    const auto get_point = [&](double radius, double height) {
      return translate(band.anchor, band.up == Up::y ? Vec3{0, height, -radius} : Vec3{radius, 0, -height});
    };
    for (const double radius : {band.inner, band.outer})
      RC_ASSERT(in_band(get_point(radius, 0), band) && in_band(get_point(radius, band.height), band));
    RC_ASSERT(!in_band(get_point(band.outer + 1e-12, 0), band));
    RC_ASSERT(!in_band(get_point(band.outer, band.height + 1e-12), band));
    if (band.inner == 0 || band.height == 0) return false;
    RC_ASSERT(!in_band(get_point(band.inner - 1e-12, 0), band));

    // Each of the zones has a boundary point at `rim`.
    const Vec3 centre = band.anchor;
    const Vec3 rim = translate(centre, {band.outer, 0, band.height});
    const std::vector<ZoneDefinition> zones{
        {.position = centre, .radius = band.outer, .max_height = band.height},
        {.shape = Shape::sphere, .position = translate(rim, {-1, 0, 0}), .radius = 1},
        {.shape = Shape::box,
         .position = translate(centre, {0, 1, 0}),
         .size = {2, 2 * band.outer, 2 * band.height},
         .rotation_degrees = 90},
        {.shape = Shape::poly,
         .points = {{rim.x, rim.y}, {centre.x, centre.y + 3}, {centre.x, centre.y - 1}},
         .max_z = rim.z},
    };
    for (const ZoneDefinition& zone : zones)
      RC_ASSERT(is_inside(zone, rim, {}) && !is_inside(zone, translate(rim, {1e-8, 0, 0}), {}));
    return true;
  });
}

TEST(Bands, ASegmentWithASampleInTheBandCrossesIt) {
  check_property(2000, 0.05, [] {
    const Band band = draw_band();
    generate::Rng rng(draw_seed());
    generate::BoundarySampler sampler(rng, false);
    const Vec3 from = sampler.sample_band(band);
    const Vec3 to = sampler.sample_band_crossing(from, band);
    // A sample counts only if it is inside by more than its rounding error.
    const Band inner_band{band.anchor, band.inner + 1e-9, band.outer - 1e-9, band.height - 1e-9, band.up};
    bool sampled_inside = false;
    for (int step = 0; step <= 512; ++step)
      sampled_inside =
          sampled_inside || in_band(translate(from, translate(to, from, -1), step / 512.0), inner_band);
    RC_ASSERT(!sampled_inside || segment_crosses_band(from, to, band));
    return sampled_inside && !in_band(from, band) && !in_band(to, band);
  });
}

TEST(Serials, WrapSafely) {
  check_property(12, 0.5, [] {
    Kernel kernel(nullptr);
    Hazards hazards(kernel, {.skip_loop = true, .first_serial = static_cast<Serial>(draw_int(1, 65535))});
    or_throw(hazards.define(1, {.outer = 1}));
    std::map<Serial, Hazard> live;
    std::vector<Hazard> stale;
    const auto spawn = [&] {
      const Hazard hazard = *hazards.spawn(1, Vec3{});
      RC_ASSERT(hazard.serial() != 0 && live.emplace(hazard.serial(), hazard).second);
      return hazard;
    };
    const auto stop = [&](const Hazard& hazard) {
      hazard.stop();
      live.erase(hazard.serial());
    };
    for (const bool stays_live : *rc::gen::container<std::vector<bool>>(100, rc::gen::arbitrary<bool>())) {
      const Hazard hazard = spawn();
      if (!stays_live) stop(stale.emplace_back(hazard));
    }
    const bool exhausts_serials = draw_int(0, 3) == 0;
    for (int count = 100; count < 65535; ++count) {
      const Hazard hazard = spawn();
      if (!exhausts_serials) stop(hazard);
    }
    for (std::size_t count = 0; count < stale.size(); ++count) spawn();
    if (exhausts_serials) RC_ASSERT(hazards.spawn(1, Vec3{}) == tl::unexpected(Error::serials_exhausted));

    for (const Hazard& hazard : stale) hazard.stop();
    RC_ASSERT(hazards.live().size() == live.size());
    return std::ranges::any_of(stale, [&](const Hazard& hazard) { return live.contains(hazard.serial()); });
  });
}

}  // namespace
}  // namespace ringfence::test
