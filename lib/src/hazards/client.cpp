#include "ringfence/hazards/client.hpp"

#include <map>
#include <utility>

#include "hazards/definition_validation.hpp"
#include "hazards/visual_pool.hpp"
#include "kernel/kernel_access.hpp"
#include "numeric.hpp"
#include "scoped_flag.hpp"

namespace ringfence {

/// The implementation of `HazardClient`. Any hook may re-enter the client, so no iterator is used across a
/// hook.
class detail::ClientState {
 public:
  ClientState(const Kernel& kernel, Scene& scene) : kernel_(kernel), scene_(scene) {}

  Result<> define(HazardId id, VisualDefinition definition) {
    if (destroyed_) return tl::unexpected(Error::destroyed);
    if (const auto error =
            validate_hazard_definition(id, types_.contains(id), definition.inner, definition.outer)) {
      return tl::unexpected(*error);
    }
    if (!definition.create) return tl::unexpected(Error::create_required);
    if (!is_valid_duration(definition.lifetime_seconds) || !is_valid_duration(definition.linger_seconds)) {
      return tl::unexpected(Error::invalid_duration);
    }
    VisualType& type = types_.emplace(id, VisualType{id, std::move(definition)}).first->second;
    for (int count = 0; count < VisualPool::initial_size; ++count) grow_pool(type);
    return {};
  }

  Result<> receive(std::span<const std::uint8_t> frame, const std::optional<Instance>& anchor) {
    if (destroyed_) return tl::unexpected(Error::destroyed);
    return decode(frame).map([&](const Message& message) {
      if (const auto* spawn_message = std::get_if<SpawnMessage>(&message)) {
        spawn_visual(*spawn_message, anchor);
      } else {
        retire_serial(std::get<RetireMessage>(message).serial);
      }
      update_stepping();
    });
  }

  void step() {
    if (in_step_) return;
    const ScopedFlag in_step(in_step_);
    release_retired_visuals(kernel_.now());
    for_each_active_visual([&](const ActiveVisual& active) {
      if (get_age_seconds(active) >= active.spawn.duration_seconds + active.type->definition.lifetime_seconds)
        retire_visual(active);
    });
    move_anchored_visuals();
    for_each_active_visual([&](const ActiveVisual& active) { render_visual(active); });
    update_stepping();
  }

  void destroy() {
    destroyed_ = true;
    set_stepping(false);
    for (const auto& [sequence_number, active] : active_visuals_)
      active.type->pool.release(active.visual, scene_);
    active_visuals_.clear();
    sequence_number_by_serial_.clear();
    release_retired_visuals(never);
    for (auto& [id, type] : types_) type.pool.destroy(scene_);
  }

 private:
  struct VisualType {
    HazardId id;
    VisualDefinition definition;
    VisualPool pool{};
    bool has_warned = false;
    bool has_warned_on_retire = false;
  };

  struct ActiveVisual {
    std::uint64_t sequence_number;
    VisualType* type;
    Visual visual;
    SpawnMessage spawn;
    std::optional<Instance> anchor;
    Time arrival_time;
  };

  /// A visual that remains visible after its hazard has retired (C8).
  struct RetiredVisual {
    std::uint64_t sequence_number;
    VisualType* type;
    Visual visual;
    Time release_time;
  };

  /// Invokes `callable`, and returns false if it threw. The exception becomes a warning that names `name`,
  /// unless `has_warned` is already set (C9).
  bool try_invoke(const VisualType& type, bool& has_warned, std::string_view name,
                  const auto& callable) const {
    try {
      callable();
      return true;
    } catch (...) {
      if (!std::exchange(has_warned, true)) {
        KernelAccess::get_diagnostics(kernel_).report_exception(std::string(name) + " of visual id " +
                                                                std::to_string(type.id));
      }
      return false;
    }
  }

  void grow_pool(VisualType& type) {
    if (destroyed_) return;
    try_invoke(type, type.has_warned, "Create", [&] { type.pool.add(type.definition.create()); });
    if (destroyed_) type.pool.destroy(scene_);
  }

  void spawn_visual(const SpawnMessage& message, const std::optional<Instance>& anchor) {
    const auto found = types_.find(message.id);
    if (found == types_.end()) return;
    VisualType& type = found->second;
    retire_serial(message.serial);
    if (!type.pool.has_idle_visual()) grow_pool(type);
    if (!type.pool.has_idle_visual() || sequence_number_by_serial_.contains(message.serial)) return;

    const ActiveVisual active{
        ++last_sequence_number_, &type, type.pool.acquire(), message, anchor, kernel_.now()};
    active_visuals_.emplace(active.sequence_number, active);
    sequence_number_by_serial_.emplace(message.serial, active.sequence_number);
    scene_.show(get_placement(active), message);
    if (!type.definition.on_acquire) {
      scene_.clear_effects(active.visual);
    } else if (!try_invoke(type, type.has_warned, "OnAcquire",
                           [&] { type.definition.on_acquire(active.visual, message.seed); })) {
      retire_visual(active);
    }
  }

  void retire_serial(Serial serial) {
    const auto found = sequence_number_by_serial_.find(serial);
    if (found != sequence_number_by_serial_.end())
      retire_visual(ActiveVisual(active_visuals_.at(found->second)));
  }

  /// `active` must be a copy, not an element of `active_visuals_`. Does nothing if a hook has already retired
  /// it.
  void retire_visual(const ActiveVisual& active) {
    if (active_visuals_.erase(active.sequence_number) == 0) return;
    sequence_number_by_serial_.erase(active.spawn.serial);
    VisualType& type = *active.type;
    const bool has_linger_time = type.definition.linger_seconds > 0;
    if (has_linger_time) scene_.quiet_effects(active.visual);

    // Listed during the hook even without a linger time, so that a `destroy` from the hook releases it.
    retired_visuals_.push_back({active.sequence_number, &type, active.visual, never});
    if (type.definition.on_retire) {
      try_invoke(type, type.has_warned_on_retire, "OnRetire",
                 [&] { type.definition.on_retire(active.visual, active.spawn.seed); });
    }
    const auto retired = std::ranges::find(retired_visuals_.rbegin(), retired_visuals_.rend(),
                                           active.sequence_number, &RetiredVisual::sequence_number);
    if (retired == retired_visuals_.rend()) return;
    if (has_linger_time) {
      retired->release_time = later(kernel_.now(), from_seconds(type.definition.linger_seconds));
    } else {
      retired_visuals_.erase(std::next(retired).base());
      type.pool.release(active.visual, scene_);
    }
  }

  void release_retired_visuals(Time now) {
    const auto is_expired = [&](const RetiredVisual& retired) { return retired.release_time <= now; };
    for (const RetiredVisual& retired : retired_visuals_) {
      if (is_expired(retired)) retired.type->pool.release(retired.visual, scene_);
    }
    std::erase_if(retired_visuals_, is_expired);
  }

  void move_anchored_visuals() {
    collect_anchored_placements(VisualKind::part);
    if (!placements_.empty()) scene_.move_parts(placements_);
    collect_anchored_placements(VisualKind::model);
    for (const Placement& placement : placements_) scene_.move_model(placement);
  }

  void collect_anchored_placements(VisualKind kind) {
    placements_.clear();
    for (const auto& [sequence_number, active] : active_visuals_) {
      if (active.anchor && active.type->definition.kind == kind) placements_.push_back(get_placement(active));
    }
  }

  void render_visual(const ActiveVisual& active) {
    VisualType& type = *active.type;
    const VisualDefinition& definition = type.definition;
    const double age = get_age_seconds(active);
    const double duration = active.spawn.duration_seconds;
    const bool succeeded = try_invoke(type, type.has_warned, "a curve or OnRender", [&] {
      const Radii radii{definition.inner.at(age), definition.outer->at(age)};
      if (!definition.on_render || !active_visuals_.contains(active.sequence_number)) return;
      definition.on_render({active.visual, active.spawn.seed, age, radii,
                            duration > 0 ? std::optional(duration) : std::nullopt});
    });
    if (!succeeded) retire_visual(active);
  }

  /// Calls `visit`, in spawn order, with a copy of each visual that was active at the start and is still
  /// active.
  void for_each_active_visual(const std::invocable<const ActiveVisual&> auto& visit) {
    const std::uint64_t last = last_sequence_number_;
    for (auto next = active_visuals_.begin(); next != active_visuals_.end() && next->first <= last;) {
      const ActiveVisual active = next->second;
      visit(active);
      next = active_visuals_.upper_bound(active.sequence_number);
    }
  }

  [[nodiscard]] double get_age_seconds(const ActiveVisual& active) const {
    return to_seconds(kernel_.now() - active.arrival_time);
  }

  [[nodiscard]] Placement get_placement(const ActiveVisual& active) const {
    const std::optional<Vec3> anchor = active.anchor ? scene_.locate(*active.anchor) : std::nullopt;
    return {active.visual, anchor && is_finite(*anchor) ? *anchor : active.spawn.origin};
  }

  void update_stepping() { set_stepping(!active_visuals_.empty() || !retired_visuals_.empty()); }

  void set_stepping(bool enabled) {
    if (std::exchange(stepping_, enabled) != enabled) scene_.set_stepping(enabled);
  }

  const Kernel& kernel_;
  Scene& scene_;
  std::map<HazardId, VisualType> types_;
  std::map<std::uint64_t, ActiveVisual> active_visuals_;
  std::map<Serial, std::uint64_t> sequence_number_by_serial_;
  std::uint64_t last_sequence_number_ = 0;
  std::vector<RetiredVisual> retired_visuals_;
  std::vector<Placement> placements_;
  bool stepping_ = false;
  bool in_step_ = false;
  bool destroyed_ = false;
};

HazardClient::HazardClient(const Kernel& kernel, Scene& scene)
    : state_(std::make_shared<detail::ClientState>(kernel, scene)) {}

HazardClient::~HazardClient() { destroy(); }

Result<> HazardClient::define(HazardId id, VisualDefinition definition) {
  return std::shared_ptr(state_)->define(id, std::move(definition));
}

Result<> HazardClient::receive(std::span<const std::uint8_t> frame, std::optional<Instance> anchor) {
  return std::shared_ptr(state_)->receive(frame, anchor);
}

void HazardClient::step() { std::shared_ptr(state_)->step(); }

void HazardClient::destroy() { state_->destroy(); }

}  // namespace ringfence
