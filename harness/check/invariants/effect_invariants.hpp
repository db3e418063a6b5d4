#pragma once

#include "check/invariants/hazard_invariants.hpp"

namespace ringfence::check {

/// Checks that each effect ends once, with its last linked hazard or its session.
/// Tick times, durations and links made by nested ops are left to the model.
class EffectInvariants {
 public:
  EffectInvariants(CheckContext& context, const HandlerEffectTracker& handlers,
                   const HazardInvariants& hazards)
      : context_(context), handlers_(handlers), hazards_(hazards) {}

  void begin_op(const Op& op) {
    if (op.is<op::EffectRestart>()) {
      active_effects_.clear();
      links_.clear();
    }
    // The hazards that a restart removes emit no Left.
    if (op.is<op::HazardRestart>()) {
      for (auto& [effect, links] : links_) links.are_all_known = false;
    }
    if (op.nested() == nullptr) return;
    transcript::for_each_op<op::EffectLink>(
        op, [&](const op::EffectLink& link) { links_[link.effect].are_all_known = false; });
  }

  void on_event(const event::EffectApplied& applied) {
    active_effects_.emplace(*applied.player, *applied.effect);
  }

  void on_event(const event::EffectTick& tick) {
    context_.check_invariant(Rule::E1, active_effects_.contains({*tick.player, *tick.effect}),
                             "ticks only between Applied and Ended");
  }

  void on_event(const event::EffectEnded& ended) {
    const Key key{*ended.player, *ended.effect};
    context_.check_invariant(Rule::E1, active_effects_.erase(key) == 1,
                             "Ended only after Applied, and only once");
    pending_ends_.erase(key);
    const Links* links = find_known_links(key);
    if (links != nullptr &&
        (ended.reason == event::EndReason::duration || ended.reason == event::EndReason::hazard)) {
      context_.check_invariant(Rule::E3, !hazards_.is_inside_any(links->hazard_ids, key.first),
                               "the effect to last while the player is inside a linked hazard");
    }
  }

  /// Call it after `HazardInvariants` has received the event.
  void on_event(const event::HazardLeft& left) {
    for (auto key = active_effects_.lower_bound({*left.player, ""});
         key != active_effects_.end() && key->first == left.player; ++key) {
      const Links* links = find_known_links(*key);
      if (links == nullptr || !links->hazard_ids.contains(hazards_.find_hazard_id(*left.serial).value_or(-1)))
        continue;
      if (!hazards_.is_inside_any(links->hazard_ids, key->first)) pending_ends_.insert(*key);
    }
  }

  void end_op(const Op& op) {
    if (!pending_ends_.empty())
      context_.check_invariant(Rule::E3, false,
                               "a linked effect to end when the player leaves its last hazard");
    if (const auto* link = op.get<op::EffectLink>()) {
      if (!context_.has_op_failed()) links_[link->effect].hazard_ids.insert(link->id);
      // The error may belong to an op of a handler.
      if (context_.has_op_failed() && handlers_.has_handler_run()) links_[link->effect].are_all_known = false;
    }
    if (const auto* leave = op.get<op::Leave>()) {
      const auto first_effect = active_effects_.lower_bound({leave->player.id, ""});
      const bool has_effect =
          first_effect != active_effects_.end() && first_effect->first == leave->player.id;
      // A handler of the player's last events may have rejoined the player.
      if (!handlers_.has_handler_run())
        context_.check_invariant(Rule::E2, !has_effect, "Ended for each effect of the disconnected player");
    }
  }

 private:
  /// A player and an effect's name.
  using Key = std::pair<std::int64_t, std::string>;

  struct Links {
    std::set<std::int64_t> hazard_ids;
    bool are_all_known = true;
  };

  [[nodiscard]] const Links* find_known_links(const Key& key) const {
    const auto links = links_.find(key.second);
    const bool is_known = links != links_.end() && links->second.are_all_known &&
                          !handlers_.has_handler_swept() &&
                          !handlers_.get_removed_players().contains(key.first);
    return is_known ? &links->second : nullptr;
  }

  CheckContext& context_;
  const HandlerEffectTracker& handlers_;
  const HazardInvariants& hazards_;
  std::map<std::string, Links> links_;
  std::set<Key> active_effects_;
  /// Effects whose player has left the last linked hazard during the current op.
  std::set<Key> pending_ends_;
};

}  // namespace ringfence::check
