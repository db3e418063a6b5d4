#include "generate/setup_prefix.hpp"

#include "generate/world_estimate.hpp"
#include "transcript/op_traits.hpp"

namespace ringfence::generate {
namespace {

/// Appends the ops that recreate the entities and players of `estimate`, which has observed `observed_ops`.
void append_roster_setup(const WorldEstimate& estimate, const std::vector<const Op*>& observed_ops,
                         Ops& ops) {
  for (const auto& [id, entity] : estimate.entities) ops.push_back({entity});
  for (const auto& [id, player] : estimate.players) {
    ops.push_back({player.join});
    if (player.client) ops.push_back({*player.client});
    std::int64_t new_handle = 0;
    for (const auto& [old_handle, zone_index] : player.live_zones) {
      const WorldEstimate::TrackedZone& zone = player.zones[zone_index];
      ops.push_back(*observed_ops[zone.op_index]);
      ++new_handle;
      if (zone.has_crossings) ops.push_back({op::ZoneCrossings{{id}, zone.owner, new_handle}});
    }
  }
}

std::int64_t remap_handle(const WorldEstimate::Player& player, std::int64_t handle) {
  if (handle > player.last_handle) return handle - player.last_handle + std::ssize(player.live_zones);
  const auto zone = player.live_zones.find(handle);
  return zone != player.live_zones.end() ? std::distance(player.live_zones.begin(), zone) + 1 : 0;
}

}  // namespace

Ops replace_prefix_with_setup(std::span<const Op> ops, std::size_t prefix_size) {
  Ops result;
  std::map<std::string_view, const Op*> prepare_by_label;
  WorldEstimate estimate;
  std::vector<const Op*> observed_ops;
  for (const Op& op : ops.first(prefix_size)) {
    if (op.is<op::Move, op::Advance>()) continue;  // These are most of a recording, and create nothing.
    if (op.is<op::Config, op::HazardDefine, op::HazardSwept, op::HazardRestart, op::ClientDefine,
              op::EffectDefine, op::EffectLink, op::EffectRestart>()) {
      result.push_back(op);
    } else if (const auto* prepare = op.get<op::ZonePrepare>()) {
      prepare_by_label[prepare->as] = &op;
    } else if (op.is<op::EntityPlace, op::EntityDestroy>() || get_player(op)) {
      estimate.observe(*observed_ops.emplace_back(&op));
    }
  }
  for (const auto& [label, prepare] : prepare_by_label) result.push_back(*prepare);
  append_roster_setup(estimate, observed_ops, result);

  for (const Op& op : ops.subspan(prefix_size)) {
    result.push_back(op);
    const std::optional<std::int64_t> id = get_player(op);
    if (!id || !estimate.players.contains(*id)) continue;
    std::visit(
        [&](auto& body) {
          if constexpr (requires { body.handle; })
            body.handle = remap_handle(estimate.players.at(*id), body.handle);
        },
        result.back().body);
    // After these ops, the player's handles are the same as in `ops`.
    if (op.is<op::Leave, op::ZoneRestart>()) estimate.players.erase(*id);
  }
  return result;
}

}  // namespace ringfence::generate
