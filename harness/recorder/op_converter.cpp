#include "recorder/op_converter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "recorder/unsupported_call_error.hpp"
#include "support/text.hpp"
#include "world/conversions.hpp"
#include "world/event_conversions.hpp"

namespace ringfence::recorder {
namespace {

using transcript::Json;
using world::to_point;

// The library rejects a definition that reaches these sizes regardless of the remainder, which is omitted.
constexpr std::size_t max_recorded_vertices = 513;
constexpr std::size_t max_recorded_children = 65;
constexpr int max_recorded_depth = 4;

/// For a `number` whose exact value does not matter beyond the range of a transcript's integers.
std::int64_t clamp_integer(std::int64_t number) {
  return std::clamp(number, -transcript::max_integer, transcript::max_integer);
}

template <class T>
std::optional<T> omit_default(const T& default_value, T value) {
  return value != default_value ? std::optional(std::move(value)) : std::nullopt;
}

Json to_json_array(Vec3 point) { return Json::Array{point.x, point.y, point.z}; }

/// A callable becomes the empty curve, whose values come from `hazard.radii` ops.
Json radius_to_json(const Radius& radius) {
  if (radius.constant() != nullptr) return *radius.constant();
  return radius.valid() ? Json(Json::Object()) : Json("an empty callable");
}

}  // namespace

std::string to_utf8(std::string_view text) {
  return support::is_utf8(text) ? std::string(text) : support::escape_text(text);
}

std::string OpConverter::assign_label(Serial serial) {
  if (restart_count_ > 0) restart_count_by_serial_.insert_or_assign(serial, restart_count_);
  return get_label(serial);
}

std::string OpConverter::get_label(std::int64_t serial) const {
  const auto entry = restart_count_by_serial_.find(serial);
  return entry == restart_count_by_serial_.end() ? "h" + std::to_string(serial)
                                                 : fmt::format("h{}.{}", serial, entry->second + 1);
}

op::Join OpConverter::to_op(const call::Join& call) {
  const Arrival& arrival = *call.arrival;
  op::Join join{.player = to_player_ref(call.player), .name = omit_default({}, to_utf8(arrival.name))};
  if (arrival.bucket != 0) join.bucket = clamp_integer(arrival.bucket);
  if (arrival.position) join.position = to_point(*arrival.position);
  if (join.player.id != call.player && !join.name) join.name = std::to_string(call.player);
  return join;
}

op::Move OpConverter::to_op(const call::Move& call) {
  return {to_player_ref(call.player), to_point(call.position), call.motion->yaw_degrees};
}

op::Teleport OpConverter::to_op(const call::Teleport& call) {
  return {to_player_ref(call.player), to_point(call.position)};
}

op::Respawn OpConverter::to_op(const call::Respawn& call) {
  return {to_player_ref(call.player), to_point(call.position)};
}

op::Bucket OpConverter::to_op(const call::SetBucket& call) {
  return {to_player_ref(call.player), clamp_integer(call.bucket)};
}

op::EntityPlace OpConverter::to_op(const call::PlaceEntity& call) {
  return {ids_.map_entity(call.entity), to_point(call.position), call.yaw,
          omit_default(op::EntityKind::part, static_cast<op::EntityKind>(call.kind))};
}

op::Forgive OpConverter::to_op(const call::Publish& call) {
  if (const auto* forgive = std::get_if<Forgive>(call.event)) return {to_player_ref(forgive->player)};
  throw UnsupportedCallError(
      fmt::format("the game published {}, but only Forgive can be recorded", topic_of(*call.event)));
}

op::HazardRestart OpConverter::to_op(const call::AttachHazards& call) {
  const HazardOptions& options = *call.options;
  const HazardOptions defaults;
  return {omit_default(defaults.tick_rate, options.tick_rate),
          omit_default(defaults.skip_loop, options.skip_loop),
          omit_default(op::Up::y, options.up == Up::z ? op::Up::z : op::Up::y),
          omit_default<std::int64_t>(defaults.first_serial, options.first_serial)};
}

op::HazardDefine OpConverter::to_op(const call::DefineHazard& call) {
  const HazardDefinition& definition = *call.definition;
  op::HazardDefine define{
      call.id, radius_to_json(definition.inner), {}, definition.height, definition.duration_seconds};
  if (definition.outer) define.outer = radius_to_json(*definition.outer);
  return define;
}

op::HazardSpawn OpConverter::to_op(const call::SpawnHazard& call) {
  op::HazardSpawn spawn{
      .id = call.id, .seed = call.options->seed, .duration = call.options->duration_seconds};
  if (const auto* point = std::get_if<Vec3>(call.anchor)) {
    spawn.anchor = to_point(*point);
  } else if (const auto* follow = std::get_if<FollowEntity>(call.anchor)) {
    spawn.anchor = transcript::EntityRef{ids_.map_entity(follow->entity)};
  } else {
    spawn.anchor = to_player_ref(std::get<FollowPlayer>(*call.anchor).player);
  }
  return spawn;
}

op::ZoneCreate OpConverter::to_op(const call::CreateZone& call) {
  const WatchedZone& zone = *call.zone;
  Json::Object members = zone_to_json(zone.geometry, 0);
  members.insert(members.begin(), {"id", to_utf8(zone.id)});
  if (zone.hysteresis) members.push_back({"hysteresis", *zone.hysteresis});
  if (!zone.enter_event.empty()) members.push_back({"enterEvent", to_utf8(zone.enter_event)});
  if (!zone.exit_event.empty()) members.push_back({"exitEvent", to_utf8(zone.exit_event)});
  return {to_player_ref(call.player), to_utf8(call.owner), std::move(members)};
}

op::ZoneCrossings OpConverter::to_op(const call::WatchCrossings& call) {
  return {to_player_ref(call.player), to_utf8(call.owner), clamp_integer(call.handle)};
}

op::ZoneRemove OpConverter::to_op(const call::RemoveZone& call) {
  return {to_player_ref(call.player), to_utf8(call.owner), clamp_integer(call.handle)};
}

op::EffectDefine OpConverter::to_op(const call::DefineEffect& call) {
  const EffectDefinition& definition = *call.definition;
  return {to_utf8(call.effect), definition.duration_seconds, definition.tick_seconds,
          omit_default<std::int64_t>(1, clamp_integer(definition.max_stacks)),
          omit_default(false, definition.delay_first_tick)};
}

Json::Object OpConverter::zone_to_json(const ZoneDefinition& zone, int depth) {
  Json::Object members{{"shape", std::string(name_of(zone.shape))}};
  const auto add_number = [&](const char* key, std::optional<double> number) {
    if (number) members.push_back({key, *number});
  };
  if (zone.position) members.push_back({"position", to_json_array(*zone.position)});
  Json::Array items;
  if (zone.shape == Shape::box) {
    members.push_back({"size", to_json_array(zone.size)});
  } else if (zone.shape == Shape::poly) {
    for (const Vec2 vertex :
         std::span(zone.points).first(std::min(zone.points.size(), max_recorded_vertices)))
      items.emplace_back(Json::Array{vertex.x, vertex.y});
    members.push_back({"points", std::move(items)});
    add_number("minZ", zone.min_z);
    add_number("maxZ", zone.max_z);
  } else if (zone.shape == Shape::combo) {
    const std::size_t child_count =
        depth < max_recorded_depth ? std::min(zone.zones.size(), max_recorded_children) : 0;
    for (const ZoneDefinition& child : std::span(zone.zones).first(child_count))
      items.emplace_back(zone_to_json(child, depth + 1));
    members.push_back({"zones", std::move(items)});
  } else {
    add_number("radius", zone.radius);
    add_number("maxHeight", zone.max_height);
  }
  add_number("rotation", omit_default(0.0, zone.rotation_degrees));
  if (zone.attach) members.push_back({"attach", attach_to_json(*zone.attach)});
  return members;
}

Json::Object OpConverter::attach_to_json(const Attach& attach) {
  Json::Object members{{"offset", to_json_array(attach.offset)}, {"followHeading", attach.follow_heading}};
  // Do not map entity 0, which means the local player here, or a negative id, which the library rejects.
  if (attach.entity)
    members.push_back(
        {"entity", *attach.entity > 0 ? ids_.map_entity(*attach.entity) : clamp_integer(*attach.entity)});
  if (attach.player) members.push_back({"player", ids_.map_player(*attach.player)});
  return members;
}

std::optional<transcript::Event::Body> OpConverter::to_event(const Event& event) {
  std::optional<transcript::Event::Body> body = world::to_event(event);
  const auto map_fields = [this](auto& fields) {
    if constexpr (requires { fields.player; }) fields.player = ids_.map_player(*fields.player);
    if constexpr (requires { fields.handle; }) fields.name = to_utf8(*fields.name);
    if constexpr (requires { fields.effect; }) fields.effect = to_utf8(*fields.effect);
  };
  if (body) std::visit(map_fields, *body);
  return body;
}

op::When OpConverter::make_when_op(const Event& event) {
  const transcript::DispatchKey key = world::get_dispatch_key(event);
  op::When when{.event = key.topic, .body = {}};
  if (key.serial) when.hazard = get_label(*key.serial);
  if (key.player) when.player_filter = ids_.map_player(*key.player);
  if (key.name) when.name = to_utf8(*key.name);
  return when;
}

}  // namespace ringfence::recorder
