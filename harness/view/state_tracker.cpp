// Tracks players and entities. state_tracker_hazards.cpp and state_tracker_zones.cpp track the rest.

#include "view/state_tracker.hpp"

#include <fmt/core.h>

#include "view/explanations.hpp"

namespace ringfence::view {

void StateTracker::begin_op(std::size_t line, bool is_atomic) {
  line_ = line;
  atomic_op_step_ = is_atomic ? std::optional(timeline_.get_last_step()) : std::nullopt;
}

void StateTracker::on_start(const Kernel& kernel, const Hazards& hazards, Up up) {
  kernel_ = &kernel;
  hazards_ = &hazards;
  up_ = up;
}

void StateTracker::on_call(const Call& call) {
  synchronize();
  if (const auto* create = std::get_if<call::CreateZone>(&call)) {
    pending_zone_owner_ = create->owner;
    pending_zone_ = *create->zone;
  }
  if (const auto* detach = std::get_if<call::DetachZones>(&call)) remove_all_zones(detach->player);
  if (std::holds_alternative<call::DetachHazards>(call)) detach_hazards();
  std::visit(
      [this](const auto& alternative) {
        if constexpr (requires { alternative.player; })
          dirty_bodies_.emplace(Instance::Of::player, alternative.player);
        if constexpr (requires { alternative.entity; })
          dirty_bodies_.emplace(Instance::Of::entity, alternative.entity);
      },
      call);
  dirty_time_ = get_time();
}

void StateTracker::on_delivery(const Event& event) {
  is_delivering_ = true;
  synchronize();
  if (const auto* forgive = std::get_if<Forgive>(&event)) sweep_samples_[forgive->player].path_generation = 0;
  std::visit(
      [this](const auto& alternative) {
        // A queued event may refer to a hazard whose serial has since been reused.
        if constexpr (requires { alternative.hazard; })
          hazards_by_serial_[alternative.hazard.serial()] = &track_hazard(alternative.hazard);
      },
      event);
}

void StateTracker::on_delivered() {
  flush_dirty_bodies();
  is_delivering_ = false;
}

void StateTracker::synchronize() {
  flush_dirty_bodies();
  on_time_(get_time());
}

void StateTracker::flush_dirty_bodies() {
  for (const BodyId& body : dirty_bodies_) record_body(body);
  // The call that published the current event may change these bodies again.
  if (!is_delivering_) dirty_bodies_.clear();
}

void StateTracker::record_body(BodyId body) {
  const auto [body_kind, id] = body;
  const bool is_player = body_kind == Instance::Of::player;
  const Player* player = is_player ? find_player(id) : nullptr;
  const Body* found = kernel_->roster().body(body_kind, id);
  const auto [position, yaw, generation] = found != nullptr ? *found : Body{};
  const std::uint64_t path_key = player != nullptr ? player->session + player->path_generation : 0;
  const bool is_alive = player != nullptr && player->alive;
  const Snapshot snapshot{path_key, generation, is_alive, position.x, position.y, position.z, yaw};
  if (std::exchange(snapshots_[body], snapshot) == snapshot) return;

  if (atomic_op_step_ != timeline_.get_last_step())
    timeline_.add_step(
        {Step::Kind::update, dirty_time_, line_, is_player ? std::optional(id) : std::nullopt});
  if (is_player) {
    timeline_.record_player(id, player);
    if (player == nullptr || player->session != clients_[id].session) remove_all_zones(id);
  } else {
    timeline_.record_entity(id, kernel_->roster().entity(id));
  }
  if (const auto attached = attached_zones_.find(body); attached != attached_zones_.end()) {
    for (const auto& [lane, zone] : attached->second) record_zone_placement(*zone);
  }
}

/// Also adds a step for the first of a series of misses by height, if `player` is outside.
void StateTracker::report_test(Lane& lane, PlayerId player, const TestInput& test) {
  on_test_(lane, player, test);
  if (!is_height_miss(test)) {
    lane.players_missed_by_height.erase(player);
  } else if (lane.players_missed_by_height.insert(player).second && !lane.entry_steps.contains(player)) {
    add_info_step("missed by height", lane, player, test);
  }
}

void StateTracker::add_info_step(std::string_view description, Lane& lane, PlayerId player,
                                 const TestInput& test) {
  timeline_.add_step({Step::Kind::info, get_time(), line_, player, &lane,
                      fmt::format("{}: player {} {}", lane.name, player, description), explain_test(test)});
}

PositionSample PositionSample::sample_next(const Player* player) const {
  const std::optional<Vec3> position = player != nullptr ? player->living_position() : std::nullopt;
  if (!position) return {};
  return {{player->path_generation == path_generation ? path.to : std::nullopt, position},
          player->path_generation};
}

}  // namespace ringfence::view
