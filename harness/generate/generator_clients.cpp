// Generates the ops for hazard clients and their links.

#include "generate/generator.hpp"

namespace ringfence::generate {

transcript::PlayerRef Generator::pick_client() {
  if (estimate_.visual_definitions.empty()) emit_at_top_level(&Generator::emit_client_define);
  const PlayerRef player = pick_player();
  const WorldEstimate::Player* state = estimate_.find_player(player);
  if ((state == nullptr || !state->client) && !is_nested_ && rng_.next_bool(0.95))
    emit(op::ClientOpen{player, rng_.next_optional(0.95, rng_.pick({1.0, 2.0, 4.0, 8.0, 8.0, 10.0}))});
  return player;
}

void Generator::emit_client_open() {
  const PlayerRef player = pick_client();
  if (rng_.next_bool(0.1)) emit(op::ClientOpen{player});
}

void Generator::emit_client_define() {
  using enum op::Hook;
  const auto pick_hook = [&] { return rng_.next_optional(0.35, rng_.pick({none, ok, ok, throws, throws})); };
  emit(op::ClientDefine{
      .id = pick_hazard_id(),
      .visual_kind = rng_.next_optional(
          0.4, rng_.pick({op::VisualKind::model, op::VisualKind::model, op::VisualKind::part})),
      .lifetime = rng_.next_optional(0.75, pick_seconds({0.0, 0.25, 0.5, 1.0, 2.0})),
      .linger = rng_.next_optional(0.5, pick_seconds({0.0, 0.125, 0.25, 0.5, 1.0})),
      .on_acquire = pick_hook(),
      .on_render = pick_hook(),
      .on_retire = pick_hook(),
      .throw_seed = rng_.next_optional(0.4, 1.0 * rng_.next_int(1, 3)),
  });
}

void Generator::emit_link_fault() {
  const PlayerRef player = pick_client();
  const auto pick_delay = [&] { return rng_.pick({0.0, 0.125, 0.25, 0.5, 1.0}); };
  if (rng_.next_bool(0.4)) {
    emit(op::LinkSet{player, rng_.next_optional(0.5, pick_delay()), rng_.next_optional(0.5, pick_delay()),
                     rng_.next_optional(0.6, rng_.pick({0.3, 0.5, 1.0})),
                     rng_.next_optional(0.5, rng_.pick({0.5, 1.0})), rng_.next_int(0, 99)});
    return;
  }
  op::LinkNext next{player};
  for (int count = rng_.next_int(0, 2); count > 0; --count) next.arrivals.push_back(pick_delay());
  emit(std::move(next));
}

/// Simulates a frame with a reused serial, an unexpected frame, or a corrupt one.
void Generator::emit_client_receive() {
  const PlayerRef player = pick_client();
  const auto serial = static_cast<Serial>(estimate_.last_serial + rng_.next_int(-1, 1));
  const auto& visuals = estimate_.visual_definitions;
  const auto* visual = visuals.empty() || rng_.next_bool(0.2) ? nullptr : &rng_.pick_element(visuals);
  const auto id = static_cast<std::uint8_t>(visual != nullptr ? visual->id : rng_.next_int(0, 3));
  const double lifetime = visual != nullptr ? visual->lifetime.value_or(10) : 10;
  const Frame frame(rng_.next_bool(0.65) ? Message(SpawnMessage{serial, id, pick_position(),
                                                                1.0 * rng_.next_int(1, 3), pick_duration()})
                                         : RetireMessage{serial});
  op::ClientReceive receive{player, {frame.bytes().begin(), frame.bytes().end()}};
  if (rng_.next_bool(0.4)) receive.anchor = pick_anchor();
  if (rng_.next_bool(0.1))
    receive.frame.resize(
        rng_.pick({std::size_t{0}, std::size_t{1}, receive.frame.size() - 1, receive.frame.size() + 1}));
  if (rng_.next_bool(0.15) && receive.frame.size() > 2) {
    const std::size_t index = rng_.pick({std::size_t{0}, std::size_t{1}, receive.frame.size() - 1});
    receive.frame[index] = rng_.pick<std::uint8_t>({0, 1, 2, 3, 20, 21, 22, 0x7b, 0x7c, 0x80, 0xff});
  }
  const Result<Message> message = decode(receive.frame);
  emit(std::move(receive));

  // No retire message will follow, so render at the exact time that the visual expires.
  const auto* spawn = message ? std::get_if<SpawnMessage>(&*message) : nullptr;
  if (spawn == nullptr || spawn->duration_seconds > 10 || lifetime > 10 || rng_.next_bool(0.6)) return;
  emit(op::Advance{spawn->duration_seconds + lifetime, true});
  emit(op::ClientStep{player});
}

void Generator::emit_client_call() {
  const PlayerRef player = pick_client();
  if (rng_.next_bool(0.3)) {
    emit(op::ClientDestroy{player});
  } else {
    emit(op::ClientStream{
        player, estimate_.spawns.empty() ? pick_anchor() : rng_.pick_element(estimate_.spawns).anchor,
        rng_.next_bool(0.3)});
  }
}

}  // namespace ringfence::generate
