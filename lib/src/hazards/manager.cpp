// Defining, spawning and retiring hazards. The sweep is in sweep.cpp and continuous_sweep.cpp.

#include "hazards/manager.hpp"

#include <stdexcept>

#include "hazards/definition_validation.hpp"
#include "scoped_fp_mode.hpp"

namespace ringfence::detail {

HazardManager::HazardManager(Kernel& kernel, HazardOptions options)
    : kernel_(kernel),
      options_(std::move(options)),
      serials_(options_.first_serial),
      segments_(options_.up),
      forgive_subscription_(kernel.bus().on<Forgive>(
          [this](const Forgive& event) { reset_path(event.player); }, Bus::Listener::hazards)),
      session_end_subscription_(kernel.bus().on<SessionEnd>(
          [this](const SessionEnd& event) { end_session(event.player); }, Bus::Listener::hazards)) {
  const bool rate_in_range = options_.tick_rate >= 0.001 && options_.tick_rate <= 1000;
  if (!rate_in_range) throw std::invalid_argument("tick_rate must be from 0.001 to 1000");
  if (options_.first_serial == 0) throw std::invalid_argument("first_serial must be from 1 to 65535");
  get_diagnostics().notify_call_begin(call::AttachHazards{&options_});
}

Result<> HazardManager::define(HazardId id, HazardDefinition definition) {
  const ScopedFpMode fp_mode;
  get_diagnostics().notify_call_begin(call::DefineHazard{id, &definition});
  if (const auto error =
          validate_hazard_definition(id, definitions_.contains(id), definition.inner, definition.outer)) {
    return get_diagnostics().report_error(*error);
  }
  if (!(definition.height >= 0)) return get_diagnostics().report_error(Error::invalid_height);
  if (!is_valid_duration(definition.duration_seconds))
    return get_diagnostics().report_error(Error::invalid_duration);
  // Reported to the observer as a separate call, because a transcript represents it as a separate op.
  return definitions_.emplace(id, std::move(definition)).first->second.swept ? make_swept(id) : Result<>();
}

Result<> HazardManager::make_swept(HazardId id) {
  get_diagnostics().notify_call_begin(call::MakeSwept{id});
  const auto found = definitions_.find(id);
  if (found == definitions_.end()) return get_diagnostics().report_error(Error::unknown_id);
  found->second.swept = true;
  return {};
}

const HazardDefinition* HazardManager::find_definition(HazardId id) const {
  const auto found = definitions_.find(id);
  return found != definitions_.end() ? &found->second : nullptr;
}

Result<Hazard> HazardManager::spawn(HazardId id, const Anchor& anchor, const SpawnOptions& options) {
  const ScopedFpMode fp_mode;
  get_diagnostics().notify_call_begin(call::SpawnHazard{id, &anchor, &options});
  if (destroyed_) return get_diagnostics().report_error(Error::destroyed);
  const HazardDefinition* const definition = find_definition(id);
  if (definition == nullptr) return get_diagnostics().report_error(Error::unknown_id);
  if (!is_valid_duration(options.duration_seconds))
    return get_diagnostics().report_error(Error::invalid_duration);
  const std::optional<Instance> followed = resolve_anchor_instance(anchor);
  const std::optional<Vec3> origin = locate_anchor(anchor, followed);
  if (!origin) return get_diagnostics().report_error(Error::anchor_unresolved);
  const std::optional<Serial> serial = serials_.allocate();
  if (!serial) return get_diagnostics().report_error(Error::serials_exhausted);

  const auto duration = options.duration_seconds ? options.duration_seconds : definition->duration_seconds;
  const double seed = options.seed.value_or(*serial);
  Hazard hazard(std::make_shared<HazardRecord>(HazardRecord{
      .manager = this,
      .live_iterator = {},
      .ordinal = KernelAccess::allocate_ordinal(kernel_),
      .serial = *serial,
      .id = id,
      .definition = definition,
      .anchor = anchor,
      .followed = followed,
      .origin = *origin,
      .seed = seed,
      .spawn_time = kernel_.now(),
      .expiry_time = duration ? later(kernel_.now(), from_seconds(*duration)) : never,
  }));
  if (definition->swept)
    hazard.record_->previous_sweep =
        std::make_unique<PreviousSweepState>(capture_spawn_state(*hazard.record_));
  hazard.record_->live_iterator = live_hazards_.insert(live_hazards_.end(), hazard);
  sweep_queue_is_stale_ = true;
  if (!options_.skip_loop && !sweep_timer_.active()) {
    sweep_timer_ = kernel_.scheduler().every(from_seconds(1 / options_.tick_rate), Priority::low, [this] {
      get_diagnostics().notify_timer();
      shared_from_this()->sweep();
    });
  }

  const SpawnMessage message{*serial, static_cast<std::uint8_t>(id), *origin, seed, duration.value_or(0)};
  send_packet({Frame(message), followed});
  Bus& bus = kernel_.bus();
  KernelAccess::publish_internal(bus, HazardSpawned{hazard});
  return hazard;
}

void HazardManager::retire_hazard(Hazard hazard, HazardRetired::Reason reason) {
  HazardRecord& record = *hazard.record_;
  record.manager = nullptr;
  if (record.previous_sweep) record.previous_sweep->start_positions.reset();
  live_hazards_.erase(record.live_iterator);
  sweep_queue_is_stale_ = true;
  if (!sweeping_) sweep_queue_.clear();
  if (live_hazards_.empty()) sweep_timer_.cancel();

  for (Occupant& occupant : record.occupants) publish_left(hazard, occupant);
  send_packet({Frame(RetireMessage{record.serial})});
  serials_.release(record.serial);  // After the packet, which must not name a reused serial (H8).
  Bus& bus = kernel_.bus();
  KernelAccess::publish_internal(bus, HazardRetired{std::move(hazard), reason});
}

void HazardManager::destroy() {
  get_diagnostics().notify_call_begin(call::DestroyHazards{});
  if (destroyed_) return;
  shut_down();
  while (!live_hazards_.empty()) retire_hazard(live_hazards_.front(), HazardRetired::Reason::destroy);
}

void HazardManager::detach() {
  get_diagnostics().notify_call_begin(call::DetachHazards{&options_});
  shut_down();
  for (const Hazard& hazard : live_hazards_) {
    hazard.record_->manager = nullptr;
    for (Occupant& occupant : hazard.record_->occupants) occupant.inside = false;
  }
  live_hazards_.clear();
}

void HazardManager::shut_down() {
  destroyed_ = true;
  sweep_timer_.cancel();
  forgive_subscription_.disconnect();
  session_end_subscription_.disconnect();
}

std::optional<Instance> HazardManager::resolve_anchor_instance(const Anchor& anchor) const {
  if (const auto* follow = std::get_if<FollowEntity>(&anchor)) {
    const Entity* entity = kernel_.roster().entity(follow->entity);
    if (entity == nullptr || entity->kind == EntityKind::other) return std::nullopt;
    return Instance{Instance::Of::entity, follow->entity, entity->body.generation};
  }
  if (const auto* follow = std::get_if<FollowPlayer>(&anchor)) {
    const Body* character = kernel_.roster().body(Instance::Of::player, follow->player);
    if (character != nullptr) return Instance{Instance::Of::player, follow->player, character->generation};
  }
  return std::nullopt;
}

void HazardManager::send_packet(const Packet& packet) const {
  if (Observer* observer = get_diagnostics().get_observer()) observer->on_packet(packet);
  try {
    if (options_.send) options_.send(packet);
  } catch (...) {
    get_diagnostics().report_exception("sending a packet");
  }
  get_diagnostics().notify_call_end();
}

}  // namespace ringfence::detail
