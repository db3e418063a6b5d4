#pragma once

#include <map>
#include <set>
#include <utility>

#include "check/invariants/handler_effects.hpp"
#include "world/conversions.hpp"

namespace ringfence::check {

/// Checks that enter and exit alternate for each zone that names both events. It skips a zone whose id is
/// also used with a single event, and a player whose handles a nested `leave` may be resetting.
class ZoneInvariants {
 public:
  ZoneInvariants(CheckContext& context, const HandlerEffectTracker& handlers)
      : context_(context), handlers_(handlers) {}

  void begin_op(const Op& op) {
    creating_player_ = op.get<op::ZoneCreate>() != nullptr
                           ? std::optional(op.get<op::ZoneCreate>()->player.id)
                           : std::nullopt;
    transcript::for_each_op<op::ZoneCreate>(op, [&](const op::ZoneCreate& create) {
      const WatchedZone zone = world::to_watched_zone(create.zone);
      if (context_.origin == EventOrigin::log) created_ids_.insert(zone.id);
      if (zone.enter_event.empty() != zone.exit_event.empty()) one_sided_ids_.insert(zone.id);
    });
  }

  void on_event(const event::ZoneEnter& enter) {
    check_transition(*enter.player, *enter.id, *enter.handle, true);
  }
  void on_event(const event::ZoneExit& exit) {
    check_transition(*exit.player, *exit.id, *exit.handle, false);
  }

  /// A subject may reuse a handle, and need not have fired the old zone's exit (S10, S11).
  void on_event(const event::Result& result) {
    const transcript::Json* member = result.value ? result.value->find("handle") : nullptr;
    const std::optional<std::int64_t> handle = member != nullptr ? member->integer() : std::nullopt;
    if (!handle || context_.origin == EventOrigin::library) return;
    if (creating_player_ && (context_.origin == EventOrigin::log || !handlers_.has_handler_run())) {
      clients_[*creating_player_].zones.insert_or_assign(*handle, Zone{});
      return;
    }
    for (auto& [player, client] : clients_)
      client.has_unobserved_events = client.zones.erase(*handle) == 1 || client.has_unobserved_events;
  }

  void end_op(const Op& op) {
    if (const auto* leave = op.get<op::Leave>()) clients_.erase(leave->player.id);
    if (const auto* restart = op.get<op::ZoneRestart>()) clients_.erase(restart->player.id);
    for (const std::int64_t player : handlers_.get_removed_players()) clients_[player] = {{}, true};
  }

 private:
  struct Zone {
    bool is_inside = false;
    /// In a log that lacks its `zone.create`, only having seen both events shows that it names both.
    bool is_two_sided = true;
    bool has_repeated = false;
  };

  struct Client {
    /// By handle.
    std::map<std::int64_t, Zone> zones;
    /// Enters may have been missed, so a zone's first event may be an exit.
    bool has_unobserved_events = false;
  };

  void check_transition(std::int64_t player, const std::string& id, std::int64_t handle, bool is_enter) {
    if (one_sided_ids_.contains(id) || handlers_.get_removed_players().contains(player)) return;
    Client& client = clients_[player];
    const bool is_log = context_.origin == EventOrigin::log;
    const auto [entry, is_first] =
        client.zones.try_emplace(handle, Zone{false, !is_log || created_ids_.contains(id)});
    Zone& zone = entry->second;
    if (is_first && (is_log || client.has_unobserved_events)) {
      zone.is_inside = is_enter;
      return;
    }
    const bool is_change = std::exchange(zone.is_inside, is_enter) != is_enter;
    zone.is_two_sided = zone.is_two_sided || is_change;
    if (is_change && zone.has_repeated)
      context_.check_invariant(
          Rule::S2, false,
          "this event between the two consecutive opposite events that the zone fired earlier");
    zone.has_repeated = !is_change;
    if (zone.is_two_sided)
      context_.check_invariant(Rule::S2, is_change,
                               is_enter ? "the zone's exit before its next enter"
                                        : "the zone's exit only after its enter, and only once");
    if (!is_enter && !is_log)
      client.zones.erase(entry);  // Keeps memory proportional to the zones that are occupied.
  }

  CheckContext& context_;
  const HandlerEffectTracker& handlers_;
  std::set<std::string, std::less<>> one_sided_ids_;
  std::set<std::string, std::less<>> created_ids_;
  /// The player of the current op, if that is a `zone.create`.
  std::optional<std::int64_t> creating_player_;
  std::map<std::int64_t, Client> clients_;
};

}  // namespace ringfence::check
