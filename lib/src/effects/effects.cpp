#include "ringfence/effects/effects.hpp"

#include <deque>
#include <limits>
#include <map>
#include <set>

#include "kernel/kernel_access.hpp"
#include "numeric.hpp"
#include "scoped_fp_mode.hpp"

namespace ringfence {

/// The implementation of `Effects`. Each call that can run a handler retains a `shared_ptr` to it, so the
/// handler may destroy the `Effects`.
class detail::EffectsState : public std::enable_shared_from_this<EffectsState> {
 public:
  explicit EffectsState(Kernel& kernel) : kernel_(kernel) {
    // Events that these handlers publish are queued, so no other handler interrupts them.
    constexpr Bus::Listener listener = Bus::Listener::effects;
    Bus& bus = kernel.bus();
    subscriptions_.push_back(
        bus.on<HazardEntered>([this](const HazardEntered& event) { on_entered(event); }, listener));
    subscriptions_.push_back(
        bus.on<HazardLeft>([this](const HazardLeft& event) { on_left(event); }, listener));
    subscriptions_.push_back(
        bus.on<SessionEnd>([this](const SessionEnd& event) { end_session(event.player); }, listener));
    KernelAccess::get_diagnostics(kernel).notify_call_begin(call::AttachEffects{this});
  }

  Result<> define(std::string_view name, EffectDefinition definition) {
    const ScopedFpMode fp_mode;
    const Diagnostics& diagnostics = get_diagnostics();
    diagnostics.notify_call_begin(call::DefineEffect{name, &definition});
    if (name.empty()) return diagnostics.report_error(Error::invalid_id);
    if (index_by_name_.contains(name)) return diagnostics.report_error(Error::already_defined);
    if (!is_valid_duration(definition.duration_seconds))
      return diagnostics.report_error(Error::invalid_duration);
    const double tick_seconds = definition.tick_seconds.value_or(1);
    const bool tick_in_range = tick_seconds >= 0.001 && tick_seconds <= 1e9;
    if (!tick_in_range) return diagnostics.report_error(Error::invalid_tick);
    if (definition.max_stacks < 1) return diagnostics.report_error(Error::invalid_stacks);

    if (definition.on_tick) {
      subscriptions_.push_back(
          kernel_.bus().on<EffectTick>([effect_name = std::string(name),
                                        on_tick = std::move(definition.on_tick)](const EffectTick& event) {
            if (event.effect == effect_name) on_tick(event);
          }));
    }
    index_by_name_.emplace(name, types_.size());
    types_.push_back({Name(std::string(name)), std::move(definition)});
    return {};
  }

  Result<> apply(PlayerId player, std::string_view name) {
    get_diagnostics().notify_call_begin(call::ApplyEffect{player, name});
    return report_if_error(make_key(player, name)).map([&](Key key) { start_or_stack_effect(key); });
  }

  Result<> remove(PlayerId player, std::string_view name) {
    get_diagnostics().notify_call_begin(call::RemoveEffect{player, name});
    return report_if_error(make_key(player, name)).map([&](Key key) {
      end_effect(key, EffectEnded::Reason::removed);
    });
  }

  [[nodiscard]] Result<std::int64_t> stacks(PlayerId player, std::string_view name) const {
    return make_key(player, name).map([&](Key key) {
      return active_effects_.contains(key) ? active_effects_.at(key).stacks : 0;
    });
  }

  Result<> link(const Hazards& hazards, HazardId id, std::string_view name) {
    get_diagnostics().notify_call_begin(call::LinkEffect{id, name});
    const auto found = index_by_name_.find(name);
    if (found == index_by_name_.end()) return get_diagnostics().report_error(Error::unknown_effect);
    if (hazards.definition(id) == nullptr) return get_diagnostics().report_error(Error::unknown_id);
    const std::size_t effect = found->second;
    std::vector<std::size_t>& linked_effects = effects_by_hazard_id_[id];
    if (std::ranges::find(linked_effects, effect) != linked_effects.end()) return {};
    linked_effects.push_back(effect);

    // Register every occupant before applying any effect: a handler of one application may make another
    // occupant leave.
    std::vector<Key> occupant_keys;
    for (const Hazard& hazard : hazards.live()) {
      if (hazard.id() != id) continue;
      for (const PlayerId player : hazard.occupants()) {
        if (add_linked_hazard({player, effect}, hazard)) occupant_keys.push_back({player, effect});
      }
    }
    for (const Key key : occupant_keys) {
      if (linked_hazards_.contains(key)) start_or_stack_effect(key);
    }
    return {};
  }

  void detach() {
    get_diagnostics().notify_call_begin(call::DetachEffects{this});
    subscriptions_.clear();
    linked_hazards_.clear();
    active_effects_.clear();
  }

 private:
  struct EffectType {
    Name name;
    EffectDefinition definition;
  };

  struct Key {
    PlayerId player;
    std::size_t effect;

    auto operator<=>(const Key&) const = default;
  };

  struct ActiveEffect {
    std::int64_t stacks = 0;
    Timer expiry_timer;
    Timer tick_timer;
  };

  [[nodiscard]] const Diagnostics& get_diagnostics() const { return KernelAccess::get_diagnostics(kernel_); }

  [[nodiscard]] Result<Key> make_key(PlayerId player, std::string_view name) const {
    const auto found = index_by_name_.find(name);
    if (found == index_by_name_.end()) return tl::unexpected(Error::unknown_effect);
    if (kernel_.roster().player(player) == nullptr) return tl::unexpected(Error::player_not_found);
    return Key{player, found->second};
  }

  [[nodiscard]] Result<Key> report_if_error(Result<Key> key) const {
    return key ? key : get_diagnostics().report_error(key.error());
  }

  void start_or_stack_effect(Key key) {
    const auto& [name, definition] = types_[key.effect];
    ActiveEffect& active = active_effects_[key];
    const bool is_new = active.stacks == 0;
    if (active.stacks < definition.max_stacks) ++active.stacks;

    Scheduler& scheduler = kernel_.scheduler();
    active.expiry_timer.cancel();
    if (definition.duration_seconds && !linked_hazards_.contains(key)) {
      active.expiry_timer =
          scheduler.after(from_seconds(*definition.duration_seconds), Priority::high, [this, key] {
            get_diagnostics().notify_timer();
            shared_from_this()->end_effect(key, EffectEnded::Reason::duration);
          });
    }
    if (is_new && definition.tick_seconds) {
      active.tick_timer =
          scheduler.every(from_seconds(*definition.tick_seconds), Priority::normal, [this, key] {
            get_diagnostics().notify_timer();
            shared_from_this()->publish_tick(key);
          });
    }

    Bus& bus = kernel_.bus();
    KernelAccess::publish_internal(bus, EffectApplied{{key.player, name, active.stacks}});
    if (is_new && definition.tick_seconds && !definition.delay_first_tick) publish_tick(key);
  }

  void publish_tick(Key key) {
    const auto found = active_effects_.find(key);
    if (found == active_effects_.end()) return;
    Bus& bus = kernel_.bus();
    KernelAccess::publish_internal(bus,
                                   EffectTick{{key.player, types_[key.effect].name, found->second.stacks}});
  }

  void end_effect(Key key, EffectEnded::Reason reason) {
    if (active_effects_.erase(key) == 0) return;
    Bus& bus = kernel_.bus();
    KernelAccess::publish_internal(bus, EffectEnded{key.player, types_[key.effect].name, reason});
  }

  /// Records that the player is inside `hazard`. Returns false if that is already recorded, or if the player
  /// has left the roster.
  bool add_linked_hazard(Key key, const Hazard& hazard) {
    return kernel_.roster().player(key.player) != nullptr &&
           linked_hazards_[key].insert(hazard.ordinal()).second;
  }

  [[nodiscard]] std::span<const std::size_t> get_linked_effects(const Hazard& hazard) const {
    const auto found = effects_by_hazard_id_.find(hazard.id());
    return found != effects_by_hazard_id_.end() ? found->second : std::span<const std::size_t>();
  }

  void on_entered(const HazardEntered& event) {
    for (const std::size_t effect : get_linked_effects(event.hazard)) {
      if (add_linked_hazard({event.player, effect}, event.hazard))
        start_or_stack_effect({event.player, effect});
    }
  }

  void on_left(const HazardLeft& event) {
    for (const std::size_t effect : get_linked_effects(event.hazard)) {
      const auto entry = linked_hazards_.find({event.player, effect});
      if (entry == linked_hazards_.end()) continue;
      entry->second.erase(event.hazard.ordinal());
      if (!entry->second.empty()) continue;
      linked_hazards_.erase(entry);
      end_effect({event.player, effect}, EffectEnded::Reason::hazard);
    }
  }

  void end_session(PlayerId player) {
    const Key first{player, 0};
    const Key last{player, std::numeric_limits<std::size_t>::max()};
    linked_hazards_.erase(linked_hazards_.lower_bound(first), linked_hazards_.upper_bound(last));
    for (auto next = active_effects_.lower_bound(first); next != active_effects_.upper_bound(last);) {
      end_effect((next++)->first, EffectEnded::Reason::session);
    }
  }

  Kernel& kernel_;
  /// In order of definition. A deque, so that references stay valid when a handler defines another effect.
  std::deque<EffectType> types_;
  std::map<std::string, std::size_t, std::less<>> index_by_name_;
  std::map<HazardId, std::vector<std::size_t>> effects_by_hazard_id_;
  std::map<Key, ActiveEffect> active_effects_;
  /// The ordinals of the linked hazards that each player is inside. No set is empty.
  std::map<Key, std::set<std::uint64_t>> linked_hazards_;
  std::vector<Subscription> subscriptions_;
};

Effects::Effects(Kernel& kernel) : state_(std::make_shared<detail::EffectsState>(kernel)) {}

Effects::~Effects() { state_->detach(); }

Result<> Effects::define(std::string_view effect, EffectDefinition definition) {
  return state_->define(effect, std::move(definition));
}

Result<> Effects::apply(PlayerId player, std::string_view effect) {
  return std::shared_ptr(state_)->apply(player, effect);
}

Result<> Effects::remove(PlayerId player, std::string_view effect) {
  return std::shared_ptr(state_)->remove(player, effect);
}

Result<std::int64_t> Effects::stacks(PlayerId player, std::string_view effect) const {
  return state_->stacks(player, effect);
}

Result<> Effects::link(const Hazards& hazards, HazardId id, std::string_view effect) {
  return std::shared_ptr(state_)->link(hazards, id, effect);
}

}  // namespace ringfence
