#pragma once

#include <map>

#include "ringfence/ringfence.hpp"
#include "world/conversions.hpp"
#include "world/simulated_client.hpp"

namespace ringfence::world {

namespace op = transcript::op;

/// Owns the library's systems as a game would, and translates each op into calls on them.
class OpExecutor {
 public:
  OpExecutor(EventEmitter& emitter, const op::Config& config);

  /// Executes `op`. An error from the library becomes a `Result` event.
  void execute(const transcript::Op& op);

 private:
  /// An `on` op that has not expired.
  struct Handler {
    transcript::Ops body;
    std::int64_t remaining_count;
    Subscription subscription;
  };

  /// Calls the overload for `op`. If it takes a zone service or a client, passes that of `op.player`.
  void dispatch_op(const auto& op);

  // Time, handlers and the roster: op_executor.cpp
  void execute(const op::Config& /*applied by the constructor*/) {}
  void execute(const op::Expect& /*evaluated by a checker*/) {}
  void execute(const op::Forbid& /*evaluated by a checker*/) {}
  void execute(const op::Advance& op);
  void execute(const op::On& op);
  void execute(const op::Repeat& op);
  void execute(const op::When& op);
  void execute(const op::AdvanceHold& op) { emitter_.get_callbacks().add(op); }
  void execute(const op::HazardRadii& op) { emitter_.get_callbacks().add(op); }
  void execute(const op::Warn& op) { emitter_.on_warning(op.message); }
  void execute(const op::Forgive& op) { kernel_.bus().publish(Forgive{resolve_player(op.player)}); }
  void execute(const op::Join& op);
  void execute(const op::Move& op);
  void execute(const op::Teleport& op) {
    check_result(kernel_.roster().teleport(resolve_player(op.player), to_vec3(op.position)));
  }
  void execute(const op::Kill& op) { check_result(kernel_.roster().kill(resolve_player(op.player))); }
  void execute(const op::Despawn& op) { check_result(kernel_.roster().despawn(resolve_player(op.player))); }
  void execute(const op::Respawn& op) {
    check_result(kernel_.roster().respawn(resolve_player(op.player), to_vec3(op.position)));
  }
  void execute(const op::Bucket& op) {
    check_result(kernel_.roster().set_bucket(resolve_player(op.player), op.bucket));
  }
  void execute(const op::Leave& op);
  void execute(const op::EntityPlace& op);
  void execute(const op::EntityDestroy& op) { check_result(kernel_.roster().destroy_entity(op.entity)); }

  // Hazards and effects: op_executor_hazards.cpp
  void execute(const op::HazardRestart& op);
  void execute(const op::HazardDefine& op);
  void execute(const op::HazardSwept& op) { check_result(hazards_->make_swept(to_hazard_id(op.id))); }
  void execute(const op::HazardSpawn& op);
  void execute(const op::HazardStop& op);
  void execute(const op::HazardSweep& /*op*/) { hazards_->sweep(); }
  void execute(const op::HazardDestroy& /*op*/) { hazards_->destroy(); }
  void execute(const op::InBand& op);
  void execute(const op::SegmentCrossesBand& op);
  void execute(const op::EffectRestart& /*op*/) { effects_.emplace(kernel_); }
  void execute(const op::EffectDefine& op);
  void execute(const op::EffectApply& op) {
    check_result(effects_->apply(resolve_player(op.player), op.effect));
  }
  void execute(const op::EffectRemove& op) {
    check_result(effects_->remove(resolve_player(op.player), op.effect));
  }
  void execute(const op::EffectStacks& op);
  void execute(const op::EffectLink& op) {
    check_result(effects_->link(*hazards_, to_hazard_id(op.id), op.effect));
  }

  // Zones: op_executor_zones.cpp
  void execute(const op::ZonePrepare& op);
  void execute(const op::ZoneContains& op);
  void execute(const op::ZoneBounds& op);
  void execute(const op::ZoneContainsPlayer& op);
  void execute(const op::ZonePlayersIn& op);
  void execute(const op::ZoneRestart& op);
  void execute(const op::ZoneCreate& op, ZoneService& service);
  void execute(const op::ZoneCrossings& op, ZoneService& service) {
    check_result(service.watch_crossings(op.owner, op.handle));
  }
  void execute(const op::ZoneRemove& op, ZoneService& service) {
    check_result(service.remove(op.owner, op.handle));
  }
  void execute(const op::ZoneInside& op, const ZoneService& service) {
    emit_boolean(service.contains(op.owner, op.handle));
  }
  void execute(const op::ZonePoll& /*op*/, ZoneService& service) { check_result(service.poll()); }
  void execute(const op::ZoneStopOwner& op, ZoneService& service) {
    check_result(service.stop_owner(op.owner));
  }

  // Clients and links: op_executor_clients.cpp
  void execute(const op::ClientDefine& op);
  void execute(const op::ClientOpen& op);
  static void execute(const op::ClientStep& /*op*/, SimulatedClient& client) {
    client.get_hazard_client().step();
  }
  void execute(const op::ClientReceive& op, SimulatedClient& client);
  void execute(const op::ClientStream& op, SimulatedClient& client);
  void execute(const op::ClientDestroy& op, SimulatedClient& /*client*/) {
    clients_.erase(resolve_player(op.player));
  }
  static void execute(const op::LinkSet& op, SimulatedClient& client) { client.get_link().configure(op); }
  static void execute(const op::LinkNext& op, SimulatedClient& client) {
    client.get_link().queue_delays(op.arrivals);
  }

  // These emit an error if they return false, null or nothing.
  bool require_player(PlayerId player);
  std::optional<Zone> resolve_zone(const transcript::Json& label_or_definition);
  ZoneService* get_or_create_service(transcript::PlayerRef player);
  SimulatedClient* find_client(transcript::PlayerRef player);
  template <class T>
  bool check_result(const Result<T>& result) {
    if (!result) emitter_.emit_error(result.error());
    return result.has_value();
  }

  /// Emits the Boolean value or the error of `result`.
  void emit_boolean(const Answer& result);
  void remove_service(PlayerId player);
  /// Returns nothing if `anchor` is a point or has no body.
  [[nodiscard]] std::optional<Instance> find_instance(const transcript::Anchor& anchor) const;
  void advance_by_instants(Duration duration);
  void run_recorded_handlers(const Event& event);
  [[nodiscard]] std::uint64_t get_min_job_count(Time start, Time end) const;
  void execute_nested(const transcript::Ops& ops);
  void run_handler(const Handler& handler, const Event& event);
  [[nodiscard]] PlayerId resolve_player(transcript::PlayerRef player) const {
    return player.is_event_player ? event_player_ : player.id;
  }

  EventEmitter& emitter_;
  bool skip_loop_;
  Up up_ = Up::y;
  /// `never` if sweeps have no timer.
  Duration sweep_period_{};
  Kernel kernel_;
  /// Never empty. They are optional so that a restart can replace them.
  std::optional<Hazards> hazards_;
  std::optional<Effects> effects_;
  std::map<PlayerId, ZoneService> zone_services_;
  std::set<PlayerId> players_without_timer_;
  /// Players whose zone service has a timer and has had a zone, so that it polls until the session ends.
  std::set<PlayerId> polled_players_;
  std::map<PlayerId, SimulatedClient> clients_;

  std::map<std::string, Hazard, std::less<>> hazards_by_label_;
  std::map<std::string, Zone, std::less<>> zones_by_label_;
  std::map<HazardId, op::ClientDefine> visual_definitions_;

  /// The `as` field of the `hazard.spawn` op that is about to send its packet.
  const std::optional<std::string>* spawning_label_ = nullptr;

  std::array<Subscription, get_enumerator_names(op::Topic{}).size()> when_subscriptions_;
  std::list<Handler> handlers_;
  /// The values of "$" in the running handler. Handlers never nest (K3), so no stack is needed.
  PlayerId event_player_ = 0;
  std::optional<Hazard> event_hazard_;
};

}  // namespace ringfence::world
