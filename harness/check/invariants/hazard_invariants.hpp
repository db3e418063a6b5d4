#pragma once

#include <map>
#include <set>
#include <utility>

#include "check/invariants/handler_effects.hpp"
#include "check/wire_payload.hpp"

namespace ringfence::check {

/// Checks that hazard events and packets are consistent with each other.
/// Positions and durations are left to the model.
class HazardInvariants {
 public:
  HazardInvariants(CheckContext& context, const HandlerEffectTracker& handlers)
      : context_(context), handlers_(handlers) {}

  void on_event(const event::Packet& packet) {
    const transcript::Bytes& payload = *packet.payload;
    const bool is_spawn = packet.name == event::PacketName::spawn;
    if (!context_.check_invariant(Rule::W1,
                                  payload.size() == (is_spawn ? spawn_payload_size : retire_payload_size),
                                  "21 bytes in CKHZ_Spawn and 2 in CKHZ_Retire"))
      return;
    const std::int64_t serial = read_serial(payload);
    const bool may_be_live = is_first_in_log(packet_serials_, serial);
    if (is_spawn) {
      stop_if_serial_is_ambiguous(serial);
      const Rule rule = handlers_.has_handler_run() ? Rule::H8 : Rule::H6;
      context_.check_invariant(rule, announced_serials_.insert(serial).second,
                               "no CKHZ_Spawn for a serial until its CKHZ_Retire has been sent");
      pending_spawns_.emplace(serial, payload[id_offset]);
      return;
    }
    context_.check_invariant(Rule::H18, announced_serials_.erase(serial) == 1 || may_be_live,
                             "one CKHZ_Retire for each CKHZ_Spawn");
    pending_retires_.insert(serial);
    if (const auto hazard = live_hazards_.find(serial);
        hazard != live_hazards_.end() && !handlers_.has_handler_run()) {
      context_.check_invariant(Rule::H18, hazard->second.occupant_count == 0,
                               "Left for everyone inside, before CKHZ_Retire");
    }
  }

  void on_event(const event::HazardSpawned& spawned) {
    const std::int64_t serial = *spawned.serial;
    stop_if_serial_is_ambiguous(serial);
    if (context_.origin == EventOrigin::log) event_serials_.insert(serial);
    context_.check_invariant(Rule::H6, serial >= 1 && serial <= 65535, "a serial from 1 to 65535");
    context_.check_invariant(Rule::H6, live_hazards_.emplace(serial, LiveHazard{*spawned.id}).second,
                             "a serial that no live hazard has");
    if (!context_.has_event_family(transcript::Family::packet)) return;
    context_.check_invariant(Rule::H5, erase_one(pending_spawns_, {serial, *spawned.id}),
                             "a CKHZ_Spawn with the same serial and id, before Spawned");
  }

  void on_event(const event::HazardEntered& entered) {
    LiveHazard* hazard = require_live(*entered.serial);
    if (hazard == nullptr) return;
    removed_players_.erase(*entered.player);  // The player has rejoined.
    if (hazard->reported_players) hazard->reported_players->insert(*entered.player);
    const bool was_outside = occupants_.emplace(*entered.player, *entered.serial).second;
    if (context_.check_invariant(Rule::H19, was_outside, "Left before the next Entered"))
      ++hazard->occupant_count;
  }

  void on_event(const event::HazardLeft& left) {
    LiveHazard* hazard = require_live(*left.serial);
    if (hazard == nullptr) return;
    if (context_.origin != EventOrigin::library) possibly_retiring_serials_.insert(*left.serial);
    if (hazard->reported_players && hazard->reported_players->insert(*left.player).second) return;
    const bool was_inside = occupants_.erase({*left.player, *left.serial}) == 1;
    if (context_.check_invariant(Rule::H19, was_inside, "Left only after Entered, and only once"))
      --hazard->occupant_count;
  }

  void on_event(const event::HazardRetired& retired) {
    const LiveHazard* hazard = require_live(*retired.serial);
    if (hazard == nullptr) return;
    context_.check_invariant(Rule::H18, hazard->occupant_count == 0,
                             "Left for everyone inside, before Retired");
    const bool was_sent = erase_one(pending_retires_, *retired.serial);
    if (context_.has_event_family(transcript::Family::packet) && !hazard->reported_players)
      context_.check_invariant(Rule::H18, was_sent, "CKHZ_Retire before Retired");
    possibly_retiring_serials_.erase(*retired.serial);
    live_hazards_.erase(*retired.serial);
  }

  void end_op(const Op& op) {
    if (!context_.has_event_family(transcript::Family::hazard))
      return;  // H17 and H20 must not count as checked.
    has_pending_destroy_ = has_pending_destroy_ || op.get<op::HazardDestroy>() != nullptr;
    // A handler may have rejoined the player and run a sweep.
    if (const auto* leave = op.get<op::Leave>(); leave != nullptr && !handlers_.has_handler_swept())
      removed_players_.insert(leave->player.id);
  }

  void restart() {
    live_hazards_.clear();
    occupants_.clear();
    announced_serials_.clear();
  }

  /// Requires the events that earlier `leave` and `hazard.destroy` ops must cause.
  void check_op_events() {
    if (std::exchange(has_pending_destroy_, false))
      context_.check_invariant(Rule::H20, live_hazards_.empty(), "Retired for every live hazard");
    for (const std::int64_t player : removed_players_) {
      const auto occupant = occupants_.lower_bound({player, 0});
      context_.check_invariant(Rule::H17, occupant == occupants_.end() || occupant->first != player,
                               "Left from every hazard that contained the disconnected player");
    }
    removed_players_.clear();
  }

  /// The same, and also the Spawned or Retired that must follow each packet.
  void check_pending_events() {
    if (context_.has_event_family(transcript::Family::hazard)) {
      if (!pending_spawns_.empty())
        context_.check_invariant(Rule::H5, false, "Spawned after each CKHZ_Spawn");
      if (!pending_retires_.empty())
        context_.check_invariant(Rule::H18, false, "Retired after each CKHZ_Retire");
    }
    possibly_retiring_serials_.clear();
    pending_spawns_.clear();
    pending_retires_.clear();
    check_op_events();
  }

  [[nodiscard]] std::optional<std::int64_t> find_hazard_id(std::int64_t serial) const {
    const auto hazard = live_hazards_.find(serial);
    return hazard != live_hazards_.end() ? std::optional(hazard->second.id) : std::nullopt;
  }

  /// Returns whether `player` is inside a live hazard whose definition id is in `ids`.
  [[nodiscard]] bool is_inside_any(const std::set<std::int64_t>& ids, std::int64_t player) const {
    for (auto occupant = occupants_.lower_bound({player, 0});
         occupant != occupants_.end() && occupant->first == player; ++occupant) {
      if (ids.contains(find_hazard_id(occupant->second).value_or(-1))) return true;
    }
    return false;
  }

 private:
  template <class T>
  static bool erase_one(std::multiset<T>& pending, const T& value) {
    return !pending.extract(value).empty();
  }

  struct LiveHazard {
    std::int64_t id = 0;
    std::size_t occupant_count = 0;
    /// For a hazard spawned before the log began: the players in its events so far. Others may be inside.
    std::optional<std::set<std::int64_t>> reported_players{};
  };

  LiveHazard* require_live(std::int64_t serial) {
    if (is_first_in_log(event_serials_, serial))
      live_hazards_.emplace(serial, LiveHazard{.id = -1, .reported_players = std::set<std::int64_t>()});
    const auto hazard = live_hazards_.find(serial);
    const bool is_live =
        context_.check_invariant(Rule::H18, hazard != live_hazards_.end(),
                                 "no event for a hazard before its Spawned or after its Retired");
    return is_live ? &hazard->second : nullptr;
  }

  /// Adds `serial` to `seen`, and returns whether it is new to a log. Its hazard may then predate the log.
  [[nodiscard]] bool is_first_in_log(std::set<std::int64_t>& seen, std::int64_t serial) const {
    return context_.origin == EventOrigin::log && seen.insert(serial).second;
  }

  /// A subject may reuse a serial as soon as the retiring hazard's first Left (H8). The events of the two
  /// hazards are then indistinguishable.
  void stop_if_serial_is_ambiguous(std::int64_t serial) {
    if (context_.origin == EventOrigin::library || !handlers_.has_handler_run()) return;
    if (possibly_retiring_serials_.contains(serial)) context_.stop_invariants();
  }

  CheckContext& context_;
  const HandlerEffectTracker& handlers_;
  std::map<std::int64_t, LiveHazard> live_hazards_;
  /// Pairs of a player and a serial.
  std::set<std::pair<std::int64_t, std::int64_t>> occupants_;

  /// Serials whose CKHZ_Spawn has been sent, and whose CKHZ_Retire has not.
  std::set<std::int64_t> announced_serials_;
  /// Packets that still await their Spawned (serial and id) or their Retired (serial).
  std::multiset<std::pair<std::int64_t, std::int64_t>> pending_spawns_;
  std::multiset<std::int64_t> pending_retires_;

  std::set<std::int64_t> removed_players_;
  bool has_pending_destroy_ = false;
  /// Live hazards with a Left in the current op.
  std::set<std::int64_t> possibly_retiring_serials_;
  /// In a log, the serials seen in events, and in packets.
  std::set<std::int64_t> event_serials_;
  std::set<std::int64_t> packet_serials_;
};

}  // namespace ringfence::check
