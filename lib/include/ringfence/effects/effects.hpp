#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "ringfence/hazards/hazards.hpp"
#include "ringfence/kernel/kernel.hpp"

namespace ringfence {

/// The parameters of one type of effect, for `Effects::define`.
struct EffectDefinition {
  /// The time from the last application to expiry. Not negative or NaN. If empty, the effect lasts until it
  /// is removed.
  std::optional<double> duration_seconds{};
  /// The time between ticks, from 0.001 to 1e9. If empty, the effect never ticks.
  std::optional<double> tick_seconds{};
  /// The limit on the stack count. At least 1.
  std::int64_t max_stacks = 1;
  /// If true, the first tick comes one period after the effect starts instead of immediately, so a shorter
  /// contact causes no tick.
  bool delay_first_tick = false;
  /// Called for each tick of this effect. It is a bus handler, so an earlier handler of the same event may
  /// have removed the player.
  std::function<void(const EffectTick&)> on_tick{};
};

namespace detail {
class EffectsState;
}

/// Timed, stacking status effects on players, such as burning. Publishes `EffectApplied`, `EffectTick` and
/// `EffectEnded`.
class Effects {
 public:
  /// `kernel` must outlive this object.
  explicit Effects(Kernel& kernel);
  Effects(const Effects&) = delete;
  Effects& operator=(const Effects&) = delete;
  /// Cancels all active effects without publishing events.
  ~Effects();

  /// Registers `definition` under the name `effect`.
  /// Errors: `invalid_id` (an empty name), `already_defined`, `invalid_duration`, `invalid_tick`,
  /// `invalid_stacks`.
  [[nodiscard]] Result<> define(std::string_view effect, EffectDefinition definition);

  /// Starts `effect` on `player`. If it is already active, restarts its duration and adds a stack, up to
  /// `max_stacks` (E2).
  /// Errors: `unknown_effect`, `player_not_found`.
  Result<> apply(PlayerId player, std::string_view effect);
  /// Ends `effect` on `player`. Succeeds without an event if it is not active.
  /// Errors: `unknown_effect`, `player_not_found`.
  Result<> remove(PlayerId player, std::string_view effect);
  /// Returns the stack count of `effect` on `player`, or 0 if it is not active.
  /// Errors: `unknown_effect`, `player_not_found`.
  [[nodiscard]] Result<std::int64_t> stacks(PlayerId player, std::string_view effect) const;

  /// Keeps `effect` active on a player while the player is inside any hazard with the definition `id` (E3).
  /// `hazards` must contain that definition, and its current occupants receive the effect immediately.
  /// Repeating a link has no effect.
  /// Errors: `unknown_effect`, `unknown_id`.
  [[nodiscard]] Result<> link(const Hazards& hazards, HazardId id, std::string_view effect);

 private:
  std::shared_ptr<detail::EffectsState> state_;
};

}  // namespace ringfence
