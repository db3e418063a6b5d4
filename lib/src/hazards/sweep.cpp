// The sweep, which publishes `HazardEntered` and `HazardLeft`. Any event can run a handler that changes any
// state, so each step re-checks its preconditions.

#include <utility>

#include "hazards/manager.hpp"
#include "scoped_flag.hpp"
#include "scoped_fp_mode.hpp"

namespace ringfence::detail {

namespace {

/// Up to this many session ends between two sweeps are handled by scanning every hazard. Beyond that,
/// building `occupancy_index_` is faster.
constexpr std::size_t max_unindexed_session_ends = 8;

template <class Transition>
void publish_transition(Occupant& occupant, Event& event, Bus& bus) {
  occupant.inside = std::is_same_v<Transition, HazardEntered>;
  std::get<Transition>(event).player = occupant.player;
  KernelAccess::publish_internal(bus, event);
}

}  // namespace

void HazardManager::sweep() {
  if (sweeping_) return;
  const ScopedFlag sweeping(sweeping_);
  const ScopedFpMode fp_mode;
  if (Observer* observer = get_diagnostics().get_observer()) observer->on_sweep();
  segments_.update_segments(kernel_.roster(), live_hazards_.size());
  occupancy_index_.reset();
  session_end_count_ = 0;
  if (std::exchange(sweep_queue_is_stale_, false))
    sweep_queue_.assign(live_hazards_.begin(), live_hazards_.end());
  for (const Hazard& hazard : sweep_queue_) {
    if (is_live(hazard)) sweep_hazard(hazard);
  }
  if (sweep_queue_is_stale_) sweep_queue_.clear();
  skipped_players_.clear();
}

[[gnu::always_inline]] inline void HazardManager::sweep_hazard(const Hazard& hazard) {
  HazardRecord& record = *hazard.record_;
  if (record.previous_sweep) [[unlikely]] {
    sweep_moving_band(hazard);
    return;
  }
  if (kernel_.now() >= record.expiry_time) {
    retire_hazard(hazard, HazardRetired::Reason::duration);
    return;
  }
  const std::optional<Vec3> anchor = locate_anchor(record.anchor, record.followed);
  if (!anchor) {
    retire_hazard(hazard, HazardRetired::Reason::anchor);
    return;
  }
  Band band{*anchor, 0, 0, record.definition->height, options_.up};
  if (!evaluate_radii(hazard, kernel_.now(), band)) return;

  segments_.update_occupants(band, !record.has_tested_players, record.occupants);
  record.has_tested_players = true;
  if (!record.occupants.empty()) publish_changes(hazard);
}

std::optional<Radii> HazardManager::evaluate_curves(const HazardRecord& record, Time time) const {
  const double age = to_seconds(time - record.spawn_time);
  try {
    return Radii{record.definition->inner.at(age), record.definition->outer->at(age)};
  } catch (...) {
    get_diagnostics().report_exception("a curve of hazard id " + std::to_string(record.id));
    return std::nullopt;
  }
}

void HazardManager::publish_changes(const Hazard& hazard) {
  // Reuse both events for all occupants, because copying the handle costs as much as a delivery.
  Event entered = HazardEntered{hazard, {}};
  Event left = HazardLeft{hazard, {}};
  for (Occupant& occupant : hazard.record_->occupants) {
    if (all_true(occupant.inside, occupant.detected_inside)) continue;
    if (!is_live(hazard)) return;
    if (skipped_players_.contains(occupant.player)) continue;
    if (!occupant.inside) publish_transition<HazardEntered>(occupant, entered, kernel_.bus());
    if (!occupant.detected_inside && occupant.inside)
      publish_transition<HazardLeft>(occupant, left, kernel_.bus());
  }
}

void HazardManager::publish_left(const Hazard& hazard, Occupant& occupant) {
  if (!occupant.inside) return;
  Event left = HazardLeft{hazard, {}};
  publish_transition<HazardLeft>(occupant, left, kernel_.bus());
}

void HazardManager::reset_path(PlayerId player) {
  segments_.break_path(player);
  if (sweeping_) skipped_players_.insert(player);
}

void HazardManager::end_session(PlayerId player) {
  reset_path(player);
  invalidate_start_positions(player);
  // This is a bus handler, so these events are queued and nothing can modify the lists during the loops.
  const auto remove_occupant = [&](const Hazard& hazard) {
    Occupants& occupants = hazard.record_->occupants;
    const auto occupant = std::ranges::lower_bound(occupants, player, {}, &Occupant::player);
    if (occupant != occupants.end() && occupant->player == player) publish_left(hazard, *occupant);
  };
  if (sweeping_ || ++session_end_count_ <= max_unindexed_session_ends) {
    std::ranges::for_each(live_hazards_, remove_occupant);
    return;
  }
  if (!occupancy_index_) build_occupancy_index();
  for (const OccupancyEntry& entry :
       std::ranges::equal_range(*occupancy_index_, player, {}, &OccupancyEntry::player)) {
    if (is_live(entry.hazard)) remove_occupant(entry.hazard);
  }
}

void HazardManager::build_occupancy_index() {
  occupancy_index_.emplace();
  for (const Hazard& hazard : live_hazards_) {
    for (const Occupant& occupant : hazard.record_->occupants)
      occupancy_index_->push_back({occupant.player, hazard});
  }
  std::ranges::sort(*occupancy_index_, {}, [](const OccupancyEntry& entry) {
    return std::pair(entry.player, entry.hazard.record_->ordinal);
  });
}

}  // namespace ringfence::detail
