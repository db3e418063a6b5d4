#pragma once

#include <list>
#include <map>
#include <set>

#include "hazards/occupancy.hpp"
#include "hazards/serial_allocator.hpp"
#include "kernel/kernel_access.hpp"
#include "ringfence/hazards/hazards.hpp"

namespace ringfence::detail {

/// The state that all `Hazard` handles to one spawn share.
struct HazardRecord {
  /// Null after the hazard has left the live list, which is how a stale handle is detected (H7).
  HazardManager* manager;
  std::list<Hazard>::iterator live_iterator;

  std::uint64_t ordinal;
  Serial serial;
  HazardId id;
  const HazardDefinition* definition;
  Anchor anchor;
  /// Empty for a fixed anchor.
  std::optional<Instance> followed;
  Vec3 origin;
  double seed;
  Time spawn_time;
  Time expiry_time;

  bool has_tested_players = false;
  /// Null unless the hazard was spawned with `HazardDefinition::swept`.
  std::unique_ptr<PreviousSweepState> previous_sweep{};
  Occupants occupants{};
};

/// The implementation of `Hazards`. Each call that can run a handler retains a `shared_ptr` to it, so the
/// handler may destroy the `Hazards`.
class HazardManager : public std::enable_shared_from_this<HazardManager> {
 public:
  HazardManager(Kernel& kernel, HazardOptions options);
  HazardManager(const HazardManager&) = delete;
  HazardManager& operator=(const HazardManager&) = delete;

  Result<> define(HazardId id, HazardDefinition definition);
  Result<> make_swept(HazardId id);
  Result<Hazard> spawn(HazardId id, const Anchor& anchor, const SpawnOptions& options);
  void sweep();
  /// Retires a live hazard (H18). Takes `hazard` by value, because a handler may destroy the caller's handle.
  void retire_hazard(Hazard hazard, HazardRetired::Reason reason);
  void destroy();
  /// Discards every hazard without events or packets.
  void detach();

  [[nodiscard]] const Diagnostics& get_diagnostics() const { return KernelAccess::get_diagnostics(kernel_); }
  [[nodiscard]] const HazardDefinition* find_definition(HazardId id) const;
  [[nodiscard]] const std::list<Hazard>& get_live_hazards() const { return live_hazards_; }

 private:
  struct OccupancyEntry {
    PlayerId player;
    Hazard hazard;
  };

  static bool is_live(const Hazard& hazard) { return hazard.record_->manager != nullptr; }
  /// Returns the instance that `anchor` follows, or nothing if it is a fixed point or cannot be resolved
  /// (H12).
  [[nodiscard]] std::optional<Instance> resolve_anchor_instance(const Anchor& anchor) const;
  /// Returns the current position of `anchor`, or nothing if it is lost or not finite.
  [[nodiscard]] std::optional<Vec3> locate_anchor(const Anchor& anchor,
                                                  const std::optional<Instance>& followed) const {
    if (const auto* point = std::get_if<Vec3>(&anchor)) return filter_finite(*point);
    return followed ? kernel_.roster().locate(*followed) : std::nullopt;
  }
  void send_packet(const Packet& packet) const;
  /// Stops the timer, disconnects from the bus, and makes later spawns fail.
  void shut_down();

  /// Runs one hazard's step of a sweep (H10).
  void sweep_hazard(const Hazard& hazard);
  /// Sets the radii of `band` to their values at `time`. Returns false if the hazard retired, because a curve
  /// threw or stopped it.
  bool evaluate_radii(const Hazard& hazard, Time time, Band& band);
  /// Returns nothing, after a warning, if a curve threw.
  [[nodiscard]] std::optional<Radii> evaluate_curves(const HazardRecord& record, Time time) const;
  /// Publishes the events that make each occupant's `inside` equal to its `detected_inside`.
  void publish_changes(const Hazard& hazard);
  void publish_left(const Hazard& hazard, Occupant& occupant);
  void reset_path(PlayerId player);
  void end_session(PlayerId player);
  void build_occupancy_index();

  /// Returns the state from which the first step of a swept hazard interpolates.
  PreviousSweepState capture_spawn_state(const HazardRecord& record);
  /// Returns the path generation of the player that `record` follows, or 0 if it follows no player.
  [[nodiscard]] std::uint64_t get_anchor_path_generation(const HazardRecord& record) const;
  /// The variant of `sweep_hazard` for a swept hazard (H23).
  void sweep_moving_band(const Hazard& hazard);
  void invalidate_start_positions(PlayerId player);

  Kernel& kernel_;
  HazardOptions options_;
  std::map<HazardId, HazardDefinition> definitions_;
  SerialAllocator serials_;
  /// In spawn order (H21).
  std::list<Hazard> live_hazards_;
  bool destroyed_ = false;

  PlayerSegments segments_;
  /// The positions captured by the most recent swept spawn, for reuse if no player has moved.
  std::weak_ptr<StartPositions> last_start_positions_;
  bool sweeping_ = false;
  /// The hazards of the current sweep, and the players that it skips (H22).
  std::vector<Hazard> sweep_queue_;
  std::set<PlayerId> skipped_players_;
  /// Set by a spawn or a retirement. Otherwise the next sweep reuses `sweep_queue_`.
  bool sweep_queue_is_stale_ = false;
  /// The number of sessions that have ended since the last sweep.
  std::size_t session_end_count_ = 0;
  /// Sorted by player, then by spawn order. Built on demand, and valid until the next sweep, because only a
  /// sweep adds occupants.
  std::optional<std::vector<OccupancyEntry>> occupancy_index_;

  Timer sweep_timer_;
  Subscription forgive_subscription_;
  Subscription session_end_subscription_;
};

[[gnu::always_inline]] inline bool HazardManager::evaluate_radii(const Hazard& hazard, Time time,
                                                                 Band& band) {
  const HazardRecord& record = *hazard.record_;
  Observer* const observer = get_diagnostics().get_observer();
  if (observer != nullptr) observer->on_asking(hazard);
  const double* inner = record.definition->inner.constant();
  const double* outer = record.definition->outer->constant();
  const std::optional<Radii> radii =
      inner != nullptr && outer != nullptr ? Radii{*inner, *outer} : evaluate_curves(record, time);
  if (observer != nullptr) observer->on_curves(hazard, radii ? &*radii : nullptr);
  if (!is_live(hazard)) return false;
  if (!radii) {
    retire_hazard(hazard, HazardRetired::Reason::curve);
    return false;
  }
  band.inner = radii->inner;
  band.outer = radii->outer;
  return true;
}

}  // namespace ringfence::detail
