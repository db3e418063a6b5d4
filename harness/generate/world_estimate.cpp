#include "generate/world_estimate.hpp"

#include <cmath>

#include "generate/boundary_sampler.hpp"
#include "transcript/op_traits.hpp"
#include "world/conversions.hpp"
#include "world/op_duration.hpp"

namespace ringfence::generate {
namespace {

using world::to_vec3;

constexpr std::size_t max_tracked_spawns = 5;

/// Applies an op that has no `player` field.
struct WorldOpVisitor {
  WorldEstimate& estimate;

  void operator()(const auto& /*untracked_op*/) const {}
  void operator()(const op::ClientDefine& define) const { estimate.visual_definitions.push_back(define); }
  void operator()(const op::EffectDefine& define) const { estimate.effects.push_back(define.effect); }
  void operator()(const op::EntityDestroy& destroy) const { estimate.entities.erase(destroy.entity); }

  void operator()(const op::Config& config) const {
    estimate.sweep_period = 1 / config.tick_rate.value_or(HazardOptions().tick_rate);
    estimate.skip_loop = config.skip_loop.value_or(false);
    estimate.up = config.up == op::Up::z ? Up::z : Up::y;
    estimate.last_serial = config.first_serial.value_or(1) - 1;
  }

  void operator()(const op::EntityPlace& update) const {
    op::EntityPlace& entity = estimate.entities.try_emplace(update.entity, update).first->second;
    entity.position = update.position;
    if (update.yaw) entity.yaw = update.yaw;
  }

  void operator()(const op::HazardDefine& define) const {
    const HazardId id = world::to_hazard_id(define.id.integer());
    HazardDefinition definition = world::to_hazard_definition(define);
    if (id >= 0 && id <= 255 && definition.outer && definition.outer->valid() && definition.inner.valid())
      estimate.hazard_definitions.emplace(id, std::move(definition));
  }

  void operator()(const op::HazardSpawn& spawn) const {
    const HazardId id = world::to_hazard_id(spawn.id);
    if (!estimate.hazard_definitions.contains(id)) return;
    if (estimate.spawns.empty()) estimate.sweep_timer_start = estimate.now;
    if (estimate.spawns.size() == max_tracked_spawns) estimate.spawns.erase(estimate.spawns.begin());
    estimate.spawns.push_back({id, spawn.anchor, estimate.now, spawn.as});
    estimate.last_serial = estimate.last_serial % 65535 + 1;
    if (spawn.as) estimate.hazard_labels.push_back(*spawn.as);
  }

  void operator()(const op::HazardStop& stop) const {
    std::erase_if(estimate.spawns, [&](const auto& spawn) { return spawn.label == stop.hazard; });
  }

  void operator()(const op::ZonePrepare& prepare) const {
    ZoneDefinition zone = world::to_watched_zone(prepare.zone).geometry;
    if (Zone::prepare(zone)) estimate.prepared_zones.insert_or_assign(prepare.as, std::move(zone));
  }
};

/// Applies an op to the `player` that it names.
struct PlayerOpVisitor {
  WorldEstimate& estimate;
  WorldEstimate::Player& player;

  void operator()(const auto& /*untracked_op*/) const {}
  void operator()(const op::Move& move) const { set_pose(move.position, move.yaw); }
  void operator()(const op::Teleport& teleport) const { set_pose(teleport.position, std::nullopt); }
  void operator()(const op::Respawn& respawn) const { set_pose(respawn.position, 0); }
  void operator()(const op::Despawn& /*despawn*/) const { player.has_character = false; }
  void operator()(const op::Leave& leave) const { estimate.players.erase(leave.player.id); }
  void operator()(const op::ClientOpen& open) const { player.client = open; }
  void operator()(const op::ClientDestroy& /*destroy*/) const { player.client.reset(); }
  void operator()(const op::ZoneRemove& remove) const { player.live_zones.erase(remove.handle); }

  void operator()(const op::ZoneCreate& create) const {
    WatchedZone definition = world::to_watched_zone(create.zone);
    if (!Zone::prepare(definition.geometry)) return;
    remove_zones(
        [&](auto& zone) { return zone.definition.id == definition.id && zone.owner == create.owner; });
    player.live_zones.emplace(++player.last_handle, player.zones.size());
    player.zones.push_back(
        {estimate.op_count, std::ssize(player.zones) + 1, create.owner, std::move(definition)});
  }

  void operator()(const op::ZoneCrossings& crossings) const {
    if (player.live_zones.contains(crossings.handle))
      player.zones[player.live_zones.at(crossings.handle)].has_crossings = true;
  }

  void operator()(const op::ZoneStopOwner& stop) const {
    remove_zones([&](const auto& zone) { return zone.owner == stop.owner; });
  }

  void operator()(const op::ZoneRestart& restart) const {
    player.live_zones.clear();
    player.last_handle = restart.first_handle.value_or(1) - 1;
  }

  void set_pose(Point position, std::optional<double> yaw) const {
    player.pose = {to_vec3(position), yaw.value_or(player.pose.yaw)};
    player.has_character = true;
    player.last_move_time = estimate.now;
  }

  void remove_zones(const auto& predicate) const {
    std::erase_if(player.live_zones,
                  [&](const auto& entry) { return predicate(player.zones[entry.second]); });
  }
};

/// Returns 1 where the curve throws, as one with `throwsAt` does.
double evaluate_radius(const Radius& radius, double age) {
  try {
    return radius.at(age);
  } catch (const std::exception&) {
    return 1;
  }
}

}  // namespace

void WorldEstimate::observe(const Op& op) {
  if (const std::optional<std::int64_t> id = get_player(op); !id) {
    std::visit(WorldOpVisitor{*this}, op.body);
  } else if (const auto player = players.find(*id); player != players.end()) {
    std::visit(PlayerOpVisitor{*this, player->second}, op.body);
  } else if (const auto* join = op.get<op::Join>()) {
    Player& new_player = players.emplace(*id, Player{*join}).first->second;
    if (join->position) PlayerOpVisitor{*this, new_player}.set_pose(*join->position, 0);
  }
  now += to_seconds(world::get_duration(op));
  ++op_count;
}

const WorldEstimate::Player* WorldEstimate::find_player(transcript::PlayerRef player) const {
  const auto entry = players.find(player.id);
  return entry != players.end() ? &entry->second : nullptr;
}

std::optional<WorldEstimate::Pose> WorldEstimate::find_pose(const transcript::Anchor& anchor) const {
  if (const auto* point = std::get_if<Point>(&anchor)) return Pose{to_vec3(*point)};
  if (const auto* entity = std::get_if<transcript::EntityRef>(&anchor)) {
    const auto entry = entities.find(entity->id);
    if (entry == entities.end()) return std::nullopt;
    return Pose{to_vec3(entry->second.position), entry->second.yaw.value_or(0)};
  }
  const Player* player = find_player(std::get<transcript::PlayerRef>(anchor));
  return player != nullptr ? std::optional(player->pose) : std::nullopt;
}

ZoneQuery WorldEstimate::get_zone_transform(const ZoneDefinition& zone, transcript::PlayerRef player) const {
  if (!zone.attach) return {};
  const Pose pose = find_pose(get_attachment_anchor(zone, player)).value_or(players.at(player.id).pose);
  if (!zone.attach->follow_heading) return {.origin = translate(pose.position, zone.attach->offset)};
  const double rotation = pose.yaw - or_throw(Zone::prepare(zone)).rotation_degrees();
  return {.origin = translate(pose.position, rotate_z(zone.attach->offset, rotation)),
          .rotation_degrees = pose.yaw};
}

Band WorldEstimate::predict_band(const Spawn& spawn, double delay) const {
  const double sweep_count = std::floor((now - sweep_timer_start) / sweep_period + 1e-6) + 1;
  const double next_sweep_time = skip_loop ? now : sweep_timer_start + sweep_count * sweep_period;
  const double age = to_seconds(from_seconds(std::max(next_sweep_time + delay - spawn.time, 0.0)));
  const HazardDefinition& definition = hazard_definitions.at(spawn.id);
  return {find_pose(spawn.anchor).value_or(Pose{}).position, evaluate_radius(definition.inner, age),
          evaluate_radius(*definition.outer, age), definition.height, up};
}

transcript::Anchor get_attachment_anchor(const ZoneDefinition& zone, transcript::PlayerRef player) {
  if (!zone.attach) return Point{};
  if (!zone.attach->entity) return transcript::PlayerRef{*zone.attach->player};
  if (*zone.attach->entity == 0) return player;
  return transcript::EntityRef{*zone.attach->entity};
}

}  // namespace ringfence::generate
