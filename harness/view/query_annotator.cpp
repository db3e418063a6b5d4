#include "view/query_annotator.hpp"

#include "view/explanations.hpp"
#include "world/conversions.hpp"

namespace ringfence::view {
namespace {

using transcript::Json;
using world::to_vec3;
namespace op = transcript::op;

std::shared_ptr<const ZoneOutline> parse_outline(const Json& json) {
  return ZoneOutline::create(world::to_watched_zone(json).geometry);
}

StepExplanation explain_band_query(const auto& query, const Path& path, Up up) {
  return explain_test(
      HazardTestInput{{to_vec3(query.anchor), query.inner, query.outer, query.height, up}, {}, path});
}

}  // namespace

StepExplanation QueryAnnotator::annotate_op(const transcript::Op& op) {
  if (const transcript::Ops* nested = op.nested()) {
    for (const transcript::Op& nested_op : *nested) {
      if (const auto* prepare = nested_op.get<op::ZonePrepare>()) deferred_labels_.insert(prepare->as);
    }
  }
  if (const auto* prepare = op.get<op::ZonePrepare>()) {
    if (auto zone = parse_outline(prepare->zone)) zones_by_label_[prepare->as] = std::move(zone);
    return explain_zone_query(prepare->zone, {}, {});
  }
  if (const auto* query = op.get<op::InBand>())
    return explain_band_query(*query, {{}, to_vec3(query->point)}, tracker_.get_up_axis());
  if (const auto* query = op.get<op::SegmentCrossesBand>())
    return explain_band_query(*query, {to_vec3(query->from), to_vec3(query->to)}, tracker_.get_up_axis());
  if (const auto* query = op.get<op::ZoneContains>())
    return explain_zone_query(query->zone, query->options, world::to_vec3(query->point));
  if (const auto* query = op.get<op::ZoneBounds>()) return explain_zone_query(query->zone, {}, {});
  if (const auto* query = op.get<op::ZonePlayersIn>())
    return explain_zone_query(query->zone, query->options, {});
  if (const auto* query = op.get<op::ZoneContainsPlayer>()) {
    const Player* player = tracker_.find_player(query->player.id);
    const bool has_reading = player != nullptr && player->reading;
    return explain_zone_query(query->zone, query->options,
                              has_reading ? std::optional(player->reading->position) : std::nullopt);
  }
  return {};
}

StepExplanation QueryAnnotator::explain_zone_query(const Json& zone, const std::optional<Json>& options,
                                                   std::optional<Vec3> point) const {
  std::shared_ptr<const ZoneOutline> outline;
  if (const auto* label = zone.get<std::string>()) {
    const auto found = zones_by_label_.find(*label);
    if (found != zones_by_label_.end() && !deferred_labels_.contains(*label)) outline = found->second;
  } else {
    outline = parse_outline(zone);
  }
  const Result<ZoneQuery> query = world::to_zone_query(options);
  if (outline == nullptr || !query || outline->get_zone().contains(point.value_or(Vec3{}), *query).refused())
    return {};
  const ZoneQuery placement{0, query->origin, query->rotation_degrees};
  const ZoneTestInput test{outline, placement, query->grace, {{}, point}, query->grace > 0 ? "grace" : ""};
  return point ? explain_test(test) : StepExplanation{.test = test};
}

}  // namespace ringfence::view
