// The sweep step of a hazard with `HazardDefinition::swept` (H23). The default step is in sweep.cpp.

#include <algorithm>
#include <utility>

#include "hazards/manager.hpp"
#include "kernel/player_position.hpp"

namespace ringfence::detail {
namespace {

bool is_same_start(const StartPosition& a, const StartPosition& b) {
  return a.player == b.player && a.path_generation == b.path_generation && a.position.x == b.position.x &&
         a.position.y == b.position.y && a.position.z == b.position.z;
}

}  // namespace

PreviousSweepState HazardManager::capture_spawn_state(const HazardRecord& record) {
  StartPositions start_positions;
  for (const auto& [id, player] : kernel_.roster().players()) {
    if (const auto position = get_living_position(player))
      start_positions.push_back({id, player.path_generation, to_z_up(*position, options_.up)});
  }
  std::shared_ptr<StartPositions> shared_positions = last_start_positions_.lock();
  if (!shared_positions || !std::ranges::equal(start_positions, *shared_positions, is_same_start))
    last_start_positions_ = shared_positions = std::make_shared<StartPositions>(std::move(start_positions));
  return {record.spawn_time,
          {.anchor = record.origin},
          get_anchor_path_generation(record),
          std::move(shared_positions)};
}

std::uint64_t HazardManager::get_anchor_path_generation(const HazardRecord& record) const {
  const bool follows_player = record.followed && record.followed->of == Instance::Of::player;
  return follows_player ? kernel_.roster().player(record.followed->id)->path_generation : 0;
}

void HazardManager::sweep_moving_band(const Hazard& hazard) {
  HazardRecord& record = *hazard.record_;
  const std::optional<Vec3> anchor = locate_anchor(record.anchor, record.followed);
  if (!anchor) {
    retire_hazard(hazard, HazardRetired::Reason::anchor);
    return;
  }
  const Time now = kernel_.now();
  const Time end_time = std::min(now, record.expiry_time);
  PreviousSweepState current{now,
                             {*anchor, 0, 0, record.definition->height, options_.up},
                             get_anchor_path_generation(record),
                             nullptr};
  // Use the followed player's position from the start of the sweep. If a handler has moved the player since,
  // the current position could put the player inside their own band.
  if (current.anchor_path_generation != 0)
    current.band.anchor =
        segments_.find_segment_end(record.followed->id, current.anchor_path_generation).value_or(*anchor);
  if (record.previous_sweep->start_positions &&
      !evaluate_radii(hazard, record.spawn_time, record.previous_sweep->band))
    return;
  if (!evaluate_radii(hazard, end_time, current.band)) return;

  const PreviousSweepState previous = std::exchange(*record.previous_sweep, current);
  BandMotion motion{previous.band, current.band,
                    previous.anchor_path_generation != current.anchor_path_generation, std::nullopt,
                    previous.start_positions.get()};
  if (end_time < now)
    motion.expiry_fraction = static_cast<double>((end_time - previous.time).count()) /
                             static_cast<double>((now - previous.time).count());
  segments_.update_occupants(motion, record.occupants);
  publish_changes(hazard);
  if (end_time == record.expiry_time && is_live(hazard))
    retire_hazard(hazard, HazardRetired::Reason::duration);
}

// A start position can match a current path generation only if the player rejoined before the `SessionEnd`
// was delivered.
void HazardManager::invalidate_start_positions(PlayerId player) {
  if (kernel_.roster().player(player) == nullptr) return;
  for (const Hazard& hazard : live_hazards_) {
    const PreviousSweepState* previous_sweep = hazard.record_->previous_sweep.get();
    if (previous_sweep == nullptr || !previous_sweep->start_positions) continue;
    const auto start =
        std::ranges::lower_bound(*previous_sweep->start_positions, player, {}, &StartPosition::player);
    if (start != previous_sweep->start_positions->end() && start->player == player)
      start->path_generation = 0;
  }
}

}  // namespace ringfence::detail
