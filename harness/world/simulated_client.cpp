#include "world/simulated_client.hpp"

#include <stdexcept>

#include "world/conversions.hpp"

namespace ringfence::world {

namespace event = transcript::event;
using transcript::op::Hook;

SimulatedClient::SimulatedClient(Kernel& kernel, EventEmitter& emitter, PlayerId player,
                                 std::optional<Duration> frame_period)
    : kernel_(kernel),
      emitter_(emitter),
      player_(player),
      frame_period_(frame_period),
      link_(kernel, emitter, player,
            [this](const Packet& packet) { client_.receive(packet.frame.bytes(), packet.anchor); }),
      client_(kernel, *this) {}

void SimulatedClient::define(const transcript::op::ClientDefine& op, const HazardDefinition& hazard) {
  const auto throw_if_configured = [throw_seed = op.throw_seed](std::optional<Hook> hook, double seed) {
    // The message is part of a `Warning` event, so changing it invalidates existing traces.
    if (hook == Hook::throws && (!throw_seed || *throw_seed == seed))
      throw std::runtime_error("it was told to");
  };
  VisualDefinition definition{.inner = hazard.inner, .outer = hazard.outer};
  if (op.visual_kind == transcript::op::VisualKind::model) definition.kind = VisualKind::model;
  definition.lifetime_seconds = op.lifetime.value_or(definition.lifetime_seconds);
  definition.linger_seconds = op.linger.value_or(definition.linger_seconds);
  definition.create = [this, id = op.id] {
    emit<event::VisualCreated>(++last_visual_id_, id);
    return last_visual_id_;
  };
  if (op.on_acquire.value_or(Hook::none) != Hook::none) {
    definition.on_acquire = [this, throw_if_configured, hook = op.on_acquire](Visual visual, double seed) {
      emit<event::HookAcquire>(visual, seed);
      throw_if_configured(hook, seed);
    };
  }
  if (op.on_render != Hook::none) {
    definition.on_render = [this, throw_if_configured, hook = op.on_render](const Render& frame) {
      emit<event::HookRender>(frame.visual, frame.seed, frame.age_seconds, frame.radii.inner,
                              frame.radii.outer, frame.duration_seconds.value_or(0));
      throw_if_configured(hook, frame.seed);
    };
  }
  if (op.on_retire != Hook::none) {
    definition.on_retire = [this, throw_if_configured, hook = op.on_retire](Visual visual, double seed) {
      emit<event::HookRetire>(visual, seed);
      throw_if_configured(hook, seed);
    };
  }
  if (const Result<> result = client_.define(to_hazard_id(op.id), std::move(definition)); !result)
    emitter_.emit_error(result.error());
}

void SimulatedClient::set_streamed_in(const Instance& anchor, bool present) {
  if (present) {
    streamed_out_generations_.erase(anchor.generation);
  } else {
    streamed_out_generations_.insert(anchor.generation);
  }
}

void SimulatedClient::show(const Placement& placement, const SpawnMessage& hazard) {
  emit<event::VisualAcquired>(placement.visual, hazard.serial, to_point(placement.position),
                              hazard.duration_seconds);
}

void SimulatedClient::move_parts(std::span<const Placement> placements) {
  for (const Placement& placement : placements)
    emit<event::VisualMoved>(placement.visual, to_point(placement.position), std::ssize(placements));
}

void SimulatedClient::move_model(const Placement& placement) {
  emit<event::VisualMoved>(placement.visual, to_point(placement.position), 0);
}

std::optional<Vec3> SimulatedClient::locate(const Instance& anchor) {
  const Entity* entity = anchor.of == Instance::Of::entity ? kernel_.roster().entity(anchor.id) : nullptr;
  if (streamed_out_generations_.contains(anchor.generation) ||
      (entity != nullptr && entity->kind == EntityKind::other))
    return std::nullopt;
  return kernel_.roster().locate(anchor);
}

void SimulatedClient::set_stepping(bool enabled) {
  if (enabled) {
    emitter_.emit(event::ClientAwake{player_});
    if (frame_period_)
      frame_timer_ = kernel_.scheduler().every(*frame_period_, Priority::low, [this] { client_.step(); });
  } else {
    emitter_.emit(event::ClientAsleep{player_});
    frame_timer_.cancel();
  }
}

}  // namespace ringfence::world
