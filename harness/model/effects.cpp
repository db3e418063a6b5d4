#include "model/effects.hpp"

#include <algorithm>

namespace ringfence::model {

void Effects::define(const op::EffectDefine& define) {
  const double tick = define.tick.value_or(1);
  const bool is_valid =
      writer_.require(!define.effect.empty(), "invalid_id", Rule::E1) &&
      writer_.require(!index_by_name_.contains(define.effect), "already_defined", Rule::E1) &&
      writer_.require(define.duration.value_or(0) >= 0, "invalid_duration", Rule::E1) &&
      writer_.require(tick >= 0.001 && tick <= 1e9, "invalid_tick", Rule::E1) &&
      writer_.require(define.max_stacks.value_or(1) >= 1, "invalid_stacks", Rule::E1);
  if (!is_valid) return;
  index_by_name_[define.effect] = definitions_.size();
  definitions_.push_back(define);
}

std::optional<Effects::EffectIndex> Effects::require_effect(const std::string& name) {
  const EffectIndex* effect = writer_.require(find_value(index_by_name_, name), "unknown_effect", Rule::E1);
  return effect != nullptr ? std::optional(*effect) : std::nullopt;
}

void Effects::apply(Key key, Rule rule) {
  const op::EffectDefine& definition = definitions_[key.second];
  ActiveEffect& active = active_[key];
  const bool is_new = active.stacks == 0;
  writer_.count_rule(is_new ? Rule::E1 : Rule::E2);

  active.stacks = std::min(active.stacks + 1, definition.max_stacks.value_or(1));
  restart_duration(key);
  const bool ticks_immediately = is_new && definition.tick && !definition.delayed.value_or(false);
  if (is_new && definition.tick) {
    const Nanos period = to_nanos(*definition.tick);
    active.tick_timer = kernel_.scheduler.schedule(period, Priority::normal, [this, key, period] {
      publish_tick(key, Rule::E1);
      return period;
    });
  }
  kernel_.bus.publish(event::EffectApplied{key.first, definition.effect, active.stacks}, rule);
  if (ticks_immediately && active_.contains(key)) publish_tick(key, Rule::E2);
}

std::int64_t Effects::get_stack_count(Key key) const {
  const ActiveEffect* active = find_value(active_, key);
  return active != nullptr ? active->stacks : 0;
}

void Effects::link(std::int64_t hazard_id, EffectIndex effect, const std::vector<OccupancyEntry>& occupancy) {
  std::vector<EffectIndex>& linked = links_[hazard_id];
  if (std::ranges::find(linked, effect) != linked.end()) return;
  linked.push_back(effect);
  std::vector<PlayerId> entered_players;
  for (const OccupancyEntry& entry : occupancy) {
    if (add_source(entry, effect)) entered_players.push_back(entry.player);
  }
  for (const PlayerId player : entered_players) {
    if (sources_.contains({player, effect})) apply({player, effect}, Rule::E3);
  }
}

void Effects::on_message(const Message& message) {
  if (message.topic == op::Topic::session_end) end_session(message.player);
  const auto* linked = find_value(links_, message.hazard.id);
  if (linked == nullptr) return;
  for (const EffectIndex effect : *linked) {
    if (message.topic == op::Topic::hazard_entered && add_source({message.hazard, message.player}, effect))
      apply({message.player, effect}, Rule::E3);
    if (message.topic == op::Topic::hazard_left) remove_source({message.hazard, message.player}, effect);
  }
}

void Effects::detach() {
  for (auto& [key, active] : active_) {
    kernel_.scheduler.cancel(active.tick_timer);
    kernel_.scheduler.cancel(active.expiry_timer);
  }
  active_.clear();
  sources_.clear();
  links_.clear();
  // Keep `definitions_`, so that the index held by a call in progress cannot refer to a new definition.
  index_by_name_.clear();
}

void Effects::publish_tick(Key key, Rule rule) {
  writer_.count_rule(rule);
  kernel_.bus.publish(event::EffectTick{key.first, definitions_[key.second].effect, active_.at(key).stacks},
                      rule);
}

void Effects::restart_duration(Key key) {
  JobId& expiry_timer = active_.at(key).expiry_timer;
  kernel_.scheduler.cancel(expiry_timer);
  const auto duration = definitions_[key.second].duration;
  if (!duration || sources_.contains(key)) return;
  // High priority, so that expiry cancels a tick that is due at the same time.
  expiry_timer = kernel_.scheduler.schedule(to_nanos(*duration), Priority::high, [this, key] {
    end_effect(key, event::EndReason::duration, Rule::E1);
    return never;
  });
}

void Effects::end_effect(Key key, event::EndReason reason, Rule rule) {
  const auto ended = active_.extract(key);
  if (!ended) return;
  kernel_.scheduler.cancel(ended.mapped().tick_timer);
  kernel_.scheduler.cancel(ended.mapped().expiry_timer);
  kernel_.bus.publish(event::EffectEnded{key.first, definitions_[key.second].effect, reason}, rule);
}

bool Effects::add_source(OccupancyEntry entry, EffectIndex effect) {
  // A departed player is inside until their SessionEnd is delivered (K3), but cannot receive an effect.
  if (kernel_.roster.find_player(entry.player) == nullptr) return false;
  std::set<std::uint64_t>& sources = sources_[{entry.player, effect}];
  const bool inserted = sources.insert(entry.hazard.ordinal).second;
  if (sources.size() > 1) writer_.count_rule(Rule::E3);
  return inserted;
}

void Effects::remove_source(OccupancyEntry entry, EffectIndex effect) {
  const Key key{entry.player, effect};
  const auto sources = sources_.find(key);
  if (sources == sources_.end() || sources->second.erase(entry.hazard.ordinal) == 0) return;
  if (sources->second.empty()) {
    sources_.erase(sources);
    end_effect(key, event::EndReason::hazard, Rule::E3);
  } else {
    writer_.suppress_events<event::EffectEnded>(Rule::E3);
  }
}

void Effects::end_session(PlayerId player) {
  for (EffectIndex effect = 0; effect < definitions_.size(); ++effect) {
    sources_.erase({player, effect});
    end_effect({player, effect}, event::EndReason::session, Rule::E2);
  }
}

}  // namespace ringfence::model
