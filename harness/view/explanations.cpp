#include "view/explanations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace ringfence::view {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Formats `value` with two decimals, or as many as are needed to distinguish it from `other`.
std::string format_distinct(double value, double other) {
  for (int digits = 2; digits <= 9 && std::abs(value) < 1e15; ++digits) {
    const auto format_fixed = [&](double number) { return fmt::format("{:.{}f}", number, digits); };
    if (value == other || format_fixed(value) != format_fixed(other)) return format_fixed(value);
  }
  return fmt::format("{}", value);
}

std::string format_number(double value) { return format_distinct(value, value); }

/// A point's horizontal distance and signed height, relative to a band's anchor.
struct Offset {
  double distance;
  double height;

  Offset(Vec3 point, const Band& band) {
    const Vec3 offset{point.x - band.anchor.x, point.y - band.anchor.y, point.z - band.anchor.z};
    const double lateral = band.up == Up::z ? offset.y : offset.z;
    distance = std::sqrt(offset.x * offset.x + lateral * lateral);
    height = band.up == Up::z ? offset.z : offset.y;
  }
};

Band remove_height_limit(Band band) {
  band.height = infinity;
  return band;
}

/// For a swept hazard, tests only the end of the span.
bool intersects_band(const HazardTestInput& test, const Band& band) {
  const auto& [from, to] = test.path;
  return to && segment_crosses_band(test.is_swept ? *to : from.value_or(*to), *to, band);
}

std::string describe_position(Vec3 point, const Band& band) {
  const auto [distance, height] = Offset(point, band);
  const bool is_nearer_outer = distance > (band.inner + band.outer) / 2 || !(band.inner > 0);
  const double radius = is_nearer_outer ? band.outer : band.inner;
  std::string text = format_distinct(distance, radius) + " from the anchor, ";
  if (band.inner > 0 && in_band(point, remove_height_limit(band))) {
    text += fmt::format("between radii {} and {}", format_distinct(band.inner, distance),
                        format_distinct(band.outer, distance));
  } else {
    text +=
        fmt::format("{} radius {}", is_nearer_outer ? "outer" : "inner", format_distinct(radius, distance));
  }
  if (!(band.inner <= band.outer))
    text += fmt::format("; radii {} and {} form an empty band", format_number(band.inner),
                        format_number(band.outer));
  if (std::abs(height) > band.height) {
    text += fmt::format("; {} {} it, height limit {}", format_distinct(std::abs(height), band.height),
                        height > 0 ? "above" : "below", format_distinct(band.height, std::abs(height)));
  }
  return text;
}

std::string describe_segment(const HazardTestInput& test) {
  const auto& [from, to] = test.path;
  if (!from) return "; only this point was tested";
  if (test.is_swept) return "; the span began " + describe_position(*from, *test.previous);
  if (from->x == to->x && from->y == to->y && from->z == to->z) return "; there was no movement";
  const auto [distance, height] = Offset(*from, test.band);
  const double end_height = Offset(*to, test.band).height;
  std::string start = "; the segment came from " + format_number(distance);
  if (height != end_height && std::max(std::abs(height), std::abs(end_height)) > test.band.height)
    start += fmt::format(" at a height of {}", format_number(height));
  if (in_band(*to, test.band) || in_band(*from, test.band)) return start;
  return start + (intersects_band(test, test.band) ? " and crossed the band" : " and missed the band");
}

std::string describe_band_change(const Band& band, const Band& previous) {
  std::string text;
  if (previous.inner != band.inner || previous.outer != band.outer)
    text += fmt::format(" At the previous sweep the radii were {} and {}.", format_number(previous.inner),
                        format_number(previous.outer));
  if (const auto [distance, height] = Offset(previous.anchor, band); distance != 0 || height != 0)
    text += fmt::format(" The anchor moved {} since the last sweep.",
                        format_distinct(std::hypot(distance, height), 0));
  return text;
}

std::string describe_distance(const ZoneOutline& zone, Vec3 point, const ZoneQuery& placement,
                              double margin) {
  const double distance = zone.compute_distance(point, placement);
  if (distance == 0) return "inside";
  if (distance == infinity) return "far outside";
  const std::string amount = format_distinct(distance, distance < margin / 2 ? 0 : margin);
  if (!zone.contains_from_above(point, placement)) return amount + " outside";
  const bool is_nearer_higher_up =
      zone.compute_distance({point.x, point.y, point.z + distance}, placement) < distance;
  return amount + (is_nearer_higher_up ? " below" : " above");
}

std::string describe_test(const HazardTestInput& test) {
  if (!test.path.to) return "The player was dead or had no position at this sweep.";
  return describe_position(*test.path.to, test.band) + describe_segment(test) + "." +
         (test.previous && !test.is_swept ? describe_band_change(test.band, *test.previous) : "");
}

std::string describe_test(const ZoneTestInput& test) {
  if (!test.placement) return "The zone's anchor could not be found.";
  if (!test.path.to) return "The player was dead or had no position.";
  const double margin = test.margin_name.empty() ? 0 : test.margin;
  std::string text = describe_distance(*test.outline, *test.path.to, *test.placement, margin) + " the zone";
  if (!test.margin_name.empty())
    text += fmt::format(", {} {}", test.margin_name, format_distinct(margin, compute_distance(test)));
  if (test.path.from)
    text += "; the player came from " + describe_distance(*test.outline, *test.path.from, *test.previous, 0);
  if (test.was_crossed) text += " and passed through it (S13)";
  text.front() = static_cast<char>(std::toupper(text.front()));
  return text + ".";
}

}  // namespace

StepExplanation explain_test(const TestInput& test, const std::string& prefix) {
  return {prefix + std::visit([](const auto& input) { return describe_test(input); }, test), test};
}

std::string explain_swept_span(const HazardTestInput& test, const Hazard& hazard, bool is_entry, Time now) {
  if (!test.is_swept || !test.path.from) return "";
  std::string text =
      is_entry && compute_distance(test) > 0 ? " The band intersected the player during the span (H23)." : "";
  if (hazard.runs_out() < now)
    text += fmt::format(" The span counts only up to {} s, when the hazard expired.",
                        to_seconds(hazard.runs_out()));
  return text;
}

std::string explain_spawn(const Hazard& hazard) {
  const auto [x, y, z] = hazard.origin();
  std::string text =
      fmt::format("Anchored at {}, {}, {}", format_number(x), format_number(y), format_number(z));
  if (const auto* follow = std::get_if<FollowEntity>(&hazard.anchor()))
    text += fmt::format(" on entity {}", follow->entity);
  if (const auto* follow = std::get_if<FollowPlayer>(&hazard.anchor()))
    text += fmt::format(" on player {}", follow->player);
  if (hazard.runs_out() == never) return text + ", with no duration.";
  return text + fmt::format(", for {} s.", to_seconds(hazard.runs_out() - hazard.spawned()));
}

std::string explain_retirement(const Hazard& hazard, transcript::event::RetireReason reason, Time now) {
  using enum transcript::event::RetireReason;
  const std::string age = fmt::format("At an age of {} s, ", to_seconds(now - hazard.spawned()));
  if (reason == duration)
    return age + fmt::format("a sweep found that its duration of {} s had elapsed.",
                             to_seconds(hazard.runs_out() - hazard.spawned()));
  if (reason == anchor) return age + "its anchor could not be found.";
  if (reason == curve) return age + "one of its curves threw.";
  return age + (reason == stop ? "it was stopped." : "all hazards were destroyed.");
}

bool is_height_miss(const TestInput& input) {
  if (const auto* zone = std::get_if<ZoneTestInput>(&input)) {
    return zone->margin_name.empty() && zone->placement && zone->path.to &&
           zone->outline->contains_from_above(*zone->path.to, *zone->placement) &&
           !zone->outline->get_zone().contains(*zone->path.to, *zone->placement);
  }
  const auto& test = std::get<HazardTestInput>(input);
  if (test.is_swept && test.path.from && test.path.to) {
    const double start = Offset(*test.path.from, *test.previous).height;
    if (std::abs(start) <= test.band.height || start * Offset(*test.path.to, test.band).height < 0)
      return false;
  }
  return intersects_band(test, remove_height_limit(test.band)) && !intersects_band(test, test.band);
}

double compute_distance(const TestInput& input) {
  if (const auto* zone = std::get_if<ZoneTestInput>(&input))
    return zone->placement && zone->path.to
               ? zone->outline->compute_distance(*zone->path.to, *zone->placement)
               : infinity;
  const auto& test = std::get<HazardTestInput>(input);
  if (!test.path.to) return infinity;
  if (intersects_band(test, test.band)) return 0;
  const auto [distance, height] = Offset(*test.path.to, test.band);
  return std::hypot(std::max({0.0, distance - test.band.outer, test.band.inner - distance}),
                    std::max(0.0, std::abs(height) - test.band.height));
}

}  // namespace ringfence::view
