// The ops for hazards and effects.

#include "world/op_executor.hpp"

namespace ringfence::world {
namespace {

/// Wraps a curve so that `field` of a pending `hazard.radii` op overrides it. Leaves any other radius as is.
Radius allow_override(Radius radius, const EventEmitter& emitter,
                      std::optional<double> op::HazardRadii::* field) {
  if (radius.constant() != nullptr || !radius.valid()) return radius;
  return [radius = std::move(radius), &emitter, field](double age) {
    const op::HazardRadii* recorded = emitter.get_recorded_radii();
    if (recorded != nullptr && recorded->throws) throw std::runtime_error(*recorded->throws);
    return recorded != nullptr && recorded->*field ? *(recorded->*field) : radius.at(age);
  };
}

}  // namespace

void OpExecutor::execute(const op::HazardRestart& op) {
  while (!clients_.empty()) clients_.erase(clients_.begin());
  visual_definitions_.clear();
  hazards_by_label_.clear();

  HazardOptions options{.send = [this](const Packet& packet) {
    if (packet.frame.is_spawn())
      emitter_.get_callbacks().set_hazard_label(packet.frame.serial(), *spawning_label_);
    if (emitter_.is_halted()) return;
    for (auto& [player, client] : clients_) client.get_link().send(packet);
  }};
  options.tick_rate = op.tick_rate.value_or(options.tick_rate);
  options.skip_loop = op.skip_loop.value_or(false);
  options.up = up_ = op.up == op::Up::z ? Up::z : Up::y;
  options.first_serial = static_cast<Serial>(op.first_serial.value_or(options.first_serial));
  sweep_period_ = options.skip_loop ? never : from_seconds(1 / options.tick_rate);
  emitter_.attach_kernel(kernel_, hazards_.emplace(kernel_, std::move(options)), up_);
}

void OpExecutor::execute(const op::HazardDefine& op) {
  HazardDefinition definition = to_hazard_definition(op);
  definition.inner = allow_override(std::move(definition.inner), emitter_, &op::HazardRadii::inner);
  if (definition.outer)
    definition.outer = allow_override(std::move(*definition.outer), emitter_, &op::HazardRadii::outer);
  check_result(hazards_->define(to_hazard_id(op.id.integer()), std::move(definition)));
}

void OpExecutor::execute(const op::HazardSpawn& op) {
  Anchor anchor;
  if (const auto* point = std::get_if<transcript::Point>(&op.anchor)) {
    anchor = to_vec3(*point);
  } else if (const auto* entity = std::get_if<transcript::EntityRef>(&op.anchor)) {
    anchor = FollowEntity{entity->id};
  } else {
    anchor = FollowPlayer{resolve_player(std::get<transcript::PlayerRef>(op.anchor))};
  }
  spawning_label_ = &op.as;
  const Result<Hazard> hazard = hazards_->spawn(to_hazard_id(op.id), anchor, {op.seed, op.duration});
  if (check_result(hazard) && op.as) hazards_by_label_.insert_or_assign(*op.as, *hazard);
}

void OpExecutor::execute(const op::HazardStop& op) {
  if (op.hazard == transcript::event_hazard_label) {
    event_hazard_->stop();
  } else if (const auto entry = hazards_by_label_.find(op.hazard); entry != hazards_by_label_.end()) {
    entry->second.stop();
  } else {
    emitter_.emit_error("unknown_label");
  }
}

void OpExecutor::execute(const op::InBand& op) {
  emitter_.emit_result(in_band(to_vec3(op.point), {to_vec3(op.anchor), op.inner, op.outer, op.height, up_}));
}

void OpExecutor::execute(const op::SegmentCrossesBand& op) {
  emitter_.emit_result(segment_crosses_band(to_vec3(op.from), to_vec3(op.to),
                                            {to_vec3(op.anchor), op.inner, op.outer, op.height, up_}));
}

void OpExecutor::execute(const op::EffectDefine& op) {
  EffectDefinition definition{.duration_seconds = op.duration, .tick_seconds = op.tick};
  definition.max_stacks = op.max_stacks.value_or(definition.max_stacks);
  definition.delay_first_tick = op.delayed.value_or(definition.delay_first_tick);
  check_result(effects_->define(op.effect, std::move(definition)));
}

void OpExecutor::execute(const op::EffectStacks& op) {
  const Result<std::int64_t> stacks = effects_->stacks(resolve_player(op.player), op.effect);
  if (check_result(stacks)) emitter_.emit_result(*stacks);
}

}  // namespace ringfence::world
