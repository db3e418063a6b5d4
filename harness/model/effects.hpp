#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "model/hazards.hpp"
#include "model/kernel.hpp"

namespace ringfence::model {

/// The status effects of all players (E1 to E3). Any publish may run handlers that re-enter this class.
class Effects {
 public:
  /// An index into the definitions, in definition order.
  using EffectIndex = std::size_t;
  /// One effect on one player.
  using Key = std::pair<PlayerId, EffectIndex>;

  explicit Effects(Kernel& kernel) : kernel_(kernel), writer_(kernel.writer) {}

  /// Adds a definition, or predicts an error if it is invalid.
  void define(const op::EffectDefine& define);
  /// Returns nullopt and predicts an error if `name` is undefined.
  std::optional<EffectIndex> require_effect(const std::string& name);

  /// Starts the effect or adds a stack, and predicts the event under `rule`.
  void apply(Key key, Rule rule);
  void remove(Key key) { end_effect(key, event::EndReason::removed, Rule::E1); }
  [[nodiscard]] std::int64_t get_stack_count(Key key) const;
  /// Links `effect` to `hazard_id` (E3). `occupancy` lists the players already inside those hazards.
  void link(std::int64_t hazard_id, EffectIndex effect, const std::vector<OccupancyEntry>& occupancy);
  void on_message(const Message& message);
  /// Discards all effects, links and definitions without publishing events.
  void detach();

 private:
  struct ActiveEffect {
    std::int64_t stacks = 0;
    JobId tick_timer = no_job;
    JobId expiry_timer = no_job;
  };

  void publish_tick(Key key, Rule rule);
  void restart_duration(Key key);
  void end_effect(Key key, event::EndReason reason, Rule rule);
  /// Returns false if the hazard is already a source of `effect`, or if the player has left.
  bool add_source(OccupancyEntry entry, EffectIndex effect);
  void remove_source(OccupancyEntry entry, EffectIndex effect);
  void end_session(PlayerId player);

  Kernel& kernel_;
  PredictionWriter& writer_;
  std::vector<op::EffectDefine> definitions_;
  std::map<std::string, EffectIndex> index_by_name_;
  /// For each hazard id, in the order the links were made.
  std::map<std::int64_t, std::vector<EffectIndex>> links_;
  std::map<Key, ActiveEffect> active_;
  /// The ordinals of the linked hazards that contain the player. No set is empty. `remove` keeps them.
  std::map<Key, std::set<std::uint64_t>> sources_;
};

}  // namespace ringfence::model
