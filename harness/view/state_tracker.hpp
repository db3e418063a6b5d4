#pragma once

#include <functional>
#include <set>

#include "ringfence/zones/service.hpp"
#include "view/timeline_data.hpp"
#include "world/world_observer.hpp"

namespace ringfence::view {

/// A player's position at a sweep or a poll.
struct PositionSample {
  Path path{};
  std::uint64_t path_generation = 0;

  /// Returns the sample that follows this one. It is empty if `player` is null, dead or has no position.
  [[nodiscard]] PositionSample sample_next(const Player* player) const;
};

/// The library's state of one hazard.
struct HazardState {
  Hazard hazard;
  Lane* lane;
  bool is_swept = false;
  /// The band at the last sweep, and at the one before.
  std::optional<Band> band{};
  std::optional<Band> previous{};
  std::uint64_t anchor_path_generation = 0;
  bool anchor_jumped = false;
  /// The players' positions at a swept hazard's spawn, where its first span starts.
  std::optional<std::map<PlayerId, PositionSample>> spawn_samples{};

  /// Requires `band` to be set.
  [[nodiscard]] HazardTestInput make_test(PlayerId player, const PositionSample& sample) const;
};

[[nodiscard]] std::string format_hazard_name(std::int64_t serial);

/// The library's state of one zone on one client.
struct ZoneState {
  std::shared_ptr<const ZoneOutline> outline;
  Lane* lane;
  double hysteresis;
  bool has_enter_event;
  bool has_exit_event;
  bool is_inside = false;
  bool is_removed = false;
  /// The inputs of the last poll.
  ZoneTestInput test{};
};

/// Observes the library during a run, and records the state of bodies, hazards and zones in a timeline.
class StateTracker : public world::WorldObserver {
 public:
  using TestCallback = std::function<void(Lane&, PlayerId, const TestInput&)>;

  /// `on_time` is called before any change at a time, and `on_test` for each test inside the window.
  StateTracker(TimelineData& timeline, std::function<void(Time)> on_time, TestCallback on_test)
      : timeline_(timeline), on_time_(std::move(on_time)), on_test_(std::move(on_test)) {}

  /// Call after adding the op's step. If `is_atomic`, its changes to a body get no separate `update` step.
  void begin_op(std::size_t line, bool is_atomic);
  void end_op() { flush_dirty_bodies(); }

  [[nodiscard]] Time get_time() const { return kernel_ != nullptr ? kernel_->now() : Time{0}; }
  [[nodiscard]] std::size_t get_line() const { return line_; }
  /// Returns a step at the current time and line.
  [[nodiscard]] Step make_step(Step::Kind kind, std::optional<PlayerId> player = {}) const {
    return {kind, get_time(), line_, player};
  }
  [[nodiscard]] Up get_up_axis() const { return up_; }
  [[nodiscard]] const Player* find_player(PlayerId id) const {
    return kernel_ != nullptr ? kernel_->roster().player(id) : nullptr;
  }
  /// Each returns null if there is no match, and also finds retired hazards and removed zones. `handle`
  /// selects among zones with the same id.
  [[nodiscard]] const HazardState* find_hazard(std::int64_t serial) const;
  [[nodiscard]] const ZoneState* find_zone(PlayerId id, std::string_view zone, ZoneHandle handle) const;
  /// These return the time of the last sweep, and a player's position at it.
  [[nodiscard]] Time get_sweep_time() const { return sweep_time_; }
  [[nodiscard]] PositionSample get_sweep_sample(PlayerId id) const;
  /// Returns the inputs that a poll would have at the current time. Hysteresis applies if `is_inside`.
  [[nodiscard]] ZoneTestInput make_zone_test(const ZoneState& zone_state, PlayerId id, bool is_inside) const;

  void on_start(const Kernel& kernel, const Hazards& hazards, Up up) override;
  void on_call(const Call& call) override;
  void on_delivery(const Event& event) override;
  void on_delivered() override;
  void on_sweep() override;
  void on_curves(const Hazard& hazard, const Radii* radii) override;
  void on_poll(PlayerId id) override;
  void on_zone(PlayerId id, ZoneHandle handle, ZoneChange change) override;

 private:
  using BodyId = std::pair<Instance::Of, std::int64_t>;
  /// The fields of a body that are compared to detect a change.
  using Snapshot = std::tuple<std::uint64_t, std::uint64_t, bool, double, double, double, double>;

  struct Client {
    std::uint64_t session = 0;
    PositionSample poll_sample{};
    std::map<ZoneHandle, ZoneState> zones{};
    std::map<ZoneHandle, ZoneState> removed_zones{};
  };
  /// The lane of a zone, shared by every client that has an equal zone.
  struct SharedZoneLane {
    std::optional<Zone> zone{};
    Lane* lane = nullptr;
    PlayerId local_player = 0;
    std::size_t client_count = 0;

    /// Returns every body that the zone may be attached to.
    [[nodiscard]] std::vector<BodyId> get_anchor_bodies() const;
  };

  // state_tracker.cpp
  void synchronize();
  void flush_dirty_bodies();
  void record_body(BodyId body);
  void report_test(Lane& lane, PlayerId player, const TestInput& test);
  void add_info_step(std::string_view description, Lane& lane, PlayerId player, const TestInput& test);

  // state_tracker_hazards.cpp
  HazardState& track_hazard(const Hazard& hazard);
  void detach_hazards();
  [[nodiscard]] std::uint64_t get_anchor_path_generation(const Hazard& hazard) const;

  // state_tracker_zones.cpp
  void create_zone(PlayerId id, ZoneHandle handle);
  void remove_zone(PlayerId id, ZoneHandle handle);
  void remove_all_zones(PlayerId id);
  void record_zone_placement(const SharedZoneLane& zone);

  TimelineData& timeline_;
  std::function<void(Time)> on_time_;
  TestCallback on_test_;
  const Kernel* kernel_ = nullptr;
  const Hazards* hazards_ = nullptr;
  Up up_ = Up::y;

  std::size_t line_ = 0;
  std::optional<StepIndex> atomic_op_step_;
  bool is_delivering_ = false;
  /// A call is observed before it takes effect, so its bodies are recorded later, at `dirty_time_`.
  std::set<BodyId> dirty_bodies_;
  Time dirty_time_{0};
  std::map<BodyId, Snapshot> snapshots_;

  Time sweep_time_ = never;
  StepIndex sweep_step_ = 0;
  std::map<PlayerId, PositionSample> sweep_samples_;
  std::map<std::uint64_t, HazardState> hazards_by_ordinal_;
  /// The hazards spawned since the last restart.
  std::vector<const HazardState*> attached_hazards_;
  std::map<std::int64_t, const HazardState*> hazards_by_serial_;

  std::string pending_zone_owner_;
  WatchedZone pending_zone_;
  std::map<PlayerId, Client> clients_;
  std::map<std::string, SharedZoneLane> zone_lanes_;
  std::map<std::size_t, SharedZoneLane*> zone_lanes_by_index_;
  /// The inner key is the lane index.
  std::map<BodyId, std::map<std::size_t, const SharedZoneLane*>> attached_zones_;
};

}  // namespace ringfence::view
