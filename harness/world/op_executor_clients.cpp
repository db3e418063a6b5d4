// The ops for hazard clients and their links.

#include "world/op_executor.hpp"

namespace ringfence::world {

SimulatedClient* OpExecutor::find_client(transcript::PlayerRef player) {
  const auto entry = clients_.find(resolve_player(player));
  if (entry != clients_.end()) return &entry->second;
  emitter_.emit_error("client_not_found");
  return nullptr;
}

std::optional<Instance> OpExecutor::find_instance(const transcript::Anchor& anchor) const {
  if (std::holds_alternative<transcript::Point>(anchor)) return std::nullopt;
  const auto* entity = std::get_if<transcript::EntityRef>(&anchor);
  Instance instance = entity != nullptr ? Instance{Instance::Of::entity, entity->id}
                                        : Instance{Instance::Of::player,
                                                   resolve_player(std::get<transcript::PlayerRef>(anchor))};
  const Body* body = kernel_.roster().body(instance.of, instance.id);
  if (body == nullptr) return std::nullopt;
  instance.generation = body->generation;
  return instance;
}

void OpExecutor::execute(const op::ClientDefine& op) {
  const HazardId id = to_hazard_id(op.id);
  const HazardDefinition* hazard = hazards_->definition(id);
  if (hazard == nullptr) {
    emitter_.emit_error(Error::unknown_id);
  } else if (!visual_definitions_.emplace(id, op).second) {
    emitter_.emit_error(Error::already_defined);
  } else {
    for (auto& [player, client] : clients_) client.define(op, *hazard);
  }
}

void OpExecutor::execute(const op::ClientOpen& op) {
  const PlayerId player = resolve_player(op.player);
  if (!require_player(player)) return;
  std::optional<Duration> frame_period;
  if (!skip_loop_) frame_period = from_seconds(1 / op.frame_rate.value_or(op::default_frame_rate));
  const auto [entry, is_new] = clients_.try_emplace(player, kernel_, emitter_, player, frame_period);
  if (!is_new) {
    emitter_.emit_error("client_exists");
    return;
  }
  for (const auto& [id, visual] : visual_definitions_)
    entry->second.define(visual, *hazards_->definition(id));
}

void OpExecutor::execute(const op::ClientReceive& op, SimulatedClient& client) {
  const std::optional<Instance> anchor = op.anchor ? find_instance(*op.anchor) : std::nullopt;
  check_result(client.get_hazard_client().receive(op.frame, anchor));
}

void OpExecutor::execute(const op::ClientStream& op, SimulatedClient& client) {
  if (const std::optional<Instance> anchor = find_instance(op.anchor))
    client.set_streamed_in(*anchor, op.present);
}

}  // namespace ringfence::world
