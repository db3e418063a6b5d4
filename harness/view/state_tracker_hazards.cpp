#include <fmt/core.h>

#include <algorithm>

#include "view/state_tracker.hpp"

namespace ringfence::view {

std::string format_hazard_name(std::int64_t serial) { return fmt::format("hazard {}", serial); }

HazardTestInput HazardState::make_test(PlayerId player, const PositionSample& sample) const {
  Path path = sample.path;
  if (spawn_samples) {
    const auto start = spawn_samples->find(player);
    const bool is_continuous =
        start != spawn_samples->end() && start->second.path_generation == sample.path_generation;
    path.from = is_continuous ? start->second.path.to : std::nullopt;
  }
  if (!previous || anchor_jumped) path.from.reset();  // H15, H23
  return {*band, previous, path, is_swept};
}

HazardState& StateTracker::track_hazard(const Hazard& hazard) {
  if (const auto found = hazards_by_ordinal_.find(hazard.ordinal()); found != hazards_by_ordinal_.end())
    return found->second;

  Lane& lane = timeline_.add_lane(
      {Lane::Kind::hazard, format_hazard_name(hazard.serial()), fmt::format("id {}", hazard.id())});
  Band band{hazard.origin(), 0, 0, 0, up_};
  const HazardDefinition* definition = hazards_->definition(hazard.id());
  // A recorded curve has values only for sweeps, so a band with a curve is a point until its first sweep.
  if (definition != nullptr) {
    const double* inner = definition->inner.constant();
    const double* outer = definition->outer->constant();
    if (inner != nullptr && outer != nullptr) band = {band.anchor, *inner, *outer, definition->height, up_};
  }
  timeline_.record_band(lane, timeline_.get_last_step(), band);
  HazardState& state =
      hazards_by_ordinal_.emplace(hazard.ordinal(), HazardState{hazard, &lane}).first->second;
  lane.hazard_state = &state;
  attached_hazards_.push_back(&state);
  if (definition != nullptr && definition->swept) {
    state.is_swept = true;
    state.anchor_path_generation = get_anchor_path_generation(hazard);
    state.spawn_samples.emplace();
    for (const auto& [id, found] : kernel_->roster().players())
      state.spawn_samples->emplace(id, PositionSample().sample_next(&found));
  }
  return state;
}

std::uint64_t StateTracker::get_anchor_path_generation(const Hazard& hazard) const {
  const auto* follow = std::get_if<FollowPlayer>(&hazard.anchor());
  const Player* anchor_player = follow != nullptr ? find_player(follow->player) : nullptr;
  return anchor_player != nullptr ? anchor_player->path_generation : 0;
}

/// Ends the lanes of the attached hazards, for which the library emits no event.
void StateTracker::detach_hazards() {
  for (const HazardState* state : std::exchange(attached_hazards_, {})) {
    if (!state->lane->is_live) continue;
    for (const auto& [id, entry_step] : std::map(state->lane->entry_steps))
      timeline_.record_occupancy(*state->lane, id, false);
    timeline_.record_liveness(*state->lane, false);
  }
  sweep_samples_.clear();
}

void StateTracker::on_sweep() {
  synchronize();
  timeline_.add_step(make_step(Step::Kind::sweep));
  sweep_time_ = get_time();
  sweep_step_ = timeline_.get_last_step();
  std::erase_if(sweep_samples_, [&](const auto& entry) { return find_player(entry.first) == nullptr; });
  // A hazard's first sweep tests no segment (H15).
  const bool any_tests_segments = std::ranges::any_of(
      hazards_->live(), [&](const Hazard& hazard) { return track_hazard(hazard).band.has_value(); });
  for (const auto& [id, found] : kernel_->roster().players()) {
    PositionSample& sample = sweep_samples_[id];
    sample = sample.sample_next(&found);
    timeline_.record_continuity(id, any_tests_segments && sample.path.from);
  }
}

void StateTracker::on_curves(const Hazard& hazard, const Radii* radii) {
  synchronize();
  if (radii == nullptr || !hazard.live()) return;
  const Roster& roster = kernel_->roster();
  const Body* anchor_body = nullptr;
  if (const auto* follow = std::get_if<FollowEntity>(&hazard.anchor()))
    anchor_body = roster.body(Instance::Of::entity, follow->entity);
  if (const auto* follow = std::get_if<FollowPlayer>(&hazard.anchor()))
    anchor_body = roster.body(Instance::Of::player, follow->player);

  HazardState& state = track_hazard(hazard);
  Band band{anchor_body != nullptr ? anchor_body->position : hazard.origin(), radii->inner, radii->outer,
            hazards_->definition(hazard.id())->height, up_};
  if (state.is_swept) {
    if (!state.band) {  // These radii are for age 0. The next call has this sweep's.
      state.band = Band{hazard.origin(), band.inner, band.outer, band.height, up_};
      return;
    }
    if (state.previous) state.spawn_samples.reset();
    state.anchor_jumped = state.anchor_path_generation != get_anchor_path_generation(hazard);
    state.anchor_path_generation = get_anchor_path_generation(hazard);
    if (const auto* follow = std::get_if<FollowPlayer>(&hazard.anchor())) {
      const PositionSample anchor_sample = get_sweep_sample(follow->player);
      if (anchor_sample.path_generation == state.anchor_path_generation)
        band.anchor = anchor_sample.path.to.value_or(band.anchor);
    }
  }
  state.previous = std::exchange(state.band, band);
  timeline_.record_band(*state.lane, sweep_step_, band);
  if (!timeline_.is_in_window(get_time())) return;
  for (const auto& [id, sample] : sweep_samples_) report_test(*state.lane, id, state.make_test(id, sample));
}

const HazardState* StateTracker::find_hazard(std::int64_t serial) const {
  const auto found = hazards_by_serial_.find(serial);
  return found != hazards_by_serial_.end() ? found->second : nullptr;
}

PositionSample StateTracker::get_sweep_sample(PlayerId id) const {
  const auto found = sweep_samples_.find(id);
  return found != sweep_samples_.end() ? found->second : PositionSample{};
}

}  // namespace ringfence::view
