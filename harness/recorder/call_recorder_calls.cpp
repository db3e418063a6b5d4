// Records calls. Most need only `OpConverter::to_op`; the overloads also update the recorder's state.

#include "recorder/call_recorder.hpp"

namespace ringfence::recorder {
namespace {

template <class T, class... Ts>
constexpr bool is_any_of = (std::is_same_v<T, Ts> || ...);

}  // namespace

void CallRecorder::record_call(const auto& call) {
  using T = std::remove_cvref_t<decltype(call)>;
  if constexpr (is_any_of<T, call::WatchCrossings, call::RemoveZone, call::StopOwner, call::Poll>)
    create_replay_service(call.player);
  add_op(converter_.to_op(call));
}

void CallRecorder::on_call(const Call& call) {
  std::visit(
      [this]<class T>(const T& alternative) {
        if (overlap_count_ > 0 && !is_any_of<T, call::DetachHazards, call::DetachZones, call::DetachEffects>)
          SystemSlot::throw_overlap_error();
        this->record_call(alternative);
      },
      call);
}

void CallRecorder::record_call(const call::Advance& call) {
  if (when_) throw UnsupportedCallError("an event handler called Kernel::advance or Kernel::jump");
  prepare_nested_call();
  advance_.emplace(buffer_, *kernel_, call.jump);
  contexts_.push_back(CallContext::advance);
}

void CallRecorder::record_call(const call::Leave& call) {
  add_op(converter_.to_op(call));
  if (const auto service = zone_services_.find(call.player); service != zone_services_.end())
    service->second.exists_in_replay = false;
}

void CallRecorder::record_call(const call::AttachHazards& call) {
  if (hazards_slot_.acquire(call.options)) converter_.increment_restart_count();
  const op::HazardRestart settings = OpConverter::to_op(call);
  if (buffer_.has_any_op()) {
    add_op(settings);
    return;
  }
  default_skip_loop_ = call.options->skip_loop;
  add_op(op::Config{settings.tick_rate, settings.skip_loop, settings.up, settings.first_serial});
}

void CallRecorder::record_call(const call::DetachHazards& call) {
  if (!hazards_slot_.release(call.options)) return;
  converter_.increment_restart_count();
  add_op(op::HazardRestart{});
}

void CallRecorder::record_call(const call::DefineHazard& call) {
  const HazardDefinition& definition = *call.definition;
  add_op(OpConverter::to_op(call));
  // `hazard.radii` has no effect on a constant radius, so this can stay set if the definition is rejected.
  if (definition.inner.constant() == nullptr || (definition.outer && definition.outer->constant() == nullptr))
    has_curve_.set(static_cast<std::uint8_t>(call.id));
}

void CallRecorder::record_call(const call::SpawnHazard& call) {
  last_spawn_ = &add_op(converter_.to_op(call));
}

void CallRecorder::record_call(const call::AttachZones& call) {
  auto& service =
      zone_services_.try_emplace(call.player, ServiceState{SystemSlot(overlap_count_)}).first->second;
  service.slot.acquire(call.options);
  service.options = *call.options;
  reset_replay_service(call.player, service);
}

void CallRecorder::record_call(const call::DetachZones& call) {
  ServiceState& service = zone_services_.at(call.player);
  if (!service.slot.release(call.options)) return;
  reset_replay_service(call.player, service);
  zone_services_.erase(call.player);
}

void CallRecorder::record_call(const call::CreateZone& call) {
  create_replay_service(call.player);
  add_op(converter_.to_op(call));
  last_create_ = call;
}

void CallRecorder::record_call(const call::AttachEffects& call) {
  if (effects_slot_.acquire(call.system)) add_op(op::EffectRestart{});
}

void CallRecorder::record_call(const call::DetachEffects& call) {
  if (effects_slot_.release(call.system)) add_op(op::EffectRestart{});
}

void CallRecorder::create_replay_service(PlayerId player) {
  ServiceState& service = zone_services_.at(player);
  if (kernel_->roster().player(player) == nullptr || std::exchange(service.exists_in_replay, true)) return;
  const ZoneServiceOptions& options = service.options;
  if (options.skip_loop != default_skip_loop_ || options.first_handle != 1)
    add_op(op::ZoneRestart{converter_.to_player_ref(player), options.skip_loop, options.first_handle});
}

void CallRecorder::reset_replay_service(PlayerId player, ServiceState& service) {
  if (std::exchange(service.exists_in_replay, false))
    add_op(op::ZoneRestart{converter_.to_player_ref(player)});
}

}  // namespace ringfence::recorder
