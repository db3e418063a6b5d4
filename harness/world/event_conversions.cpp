#include "world/event_conversions.hpp"

#include <algorithm>

namespace ringfence::world {
namespace {

namespace event = transcript::event;
using EventBody = std::optional<transcript::Event::Body>;

EventBody to_body(const SessionEnd& /*event*/) { return std::nullopt; }
EventBody to_body(const Forgive& /*event*/) { return std::nullopt; }
EventBody to_body(const HazardSpawned& e) { return event::HazardSpawned{e.hazard.serial(), e.hazard.id()}; }
EventBody to_body(const HazardEntered& e) { return event::HazardEntered{e.hazard.serial(), e.player}; }
EventBody to_body(const HazardLeft& e) { return event::HazardLeft{e.hazard.serial(), e.player}; }
EventBody to_body(const ZoneEnter& e) {
  return event::ZoneEnter{e.player, e.name.text(), e.id.text(), e.handle};
}
EventBody to_body(const ZoneExit& e) {
  return event::ZoneExit{e.player, e.name.text(), e.id.text(), e.handle};
}
EventBody to_body(const EffectApplied& e) {
  return event::EffectApplied{e.player, e.effect.text(), e.stacks};
}
EventBody to_body(const EffectTick& e) { return event::EffectTick{e.player, e.effect.text(), e.stacks}; }

// The library's and the transcript's reason enums have the same order.
EventBody to_body(const HazardRetired& e) {
  return event::HazardRetired{e.hazard.serial(), static_cast<event::RetireReason>(e.reason)};
}
EventBody to_body(const EffectEnded& e) {
  return event::EffectEnded{e.player, e.effect.text(), static_cast<event::EndReason>(e.reason)};
}

template <class EventType>
constexpr auto event_topic = [] {
  constexpr auto topics = get_enumerator_names(transcript::op::Topic{});
  return static_cast<transcript::op::Topic>(std::ranges::find(topics, EventType::topic) - topics.begin());
}();

}  // namespace

EventBody to_event(const Event& event) {
  return std::visit([](const auto& alternative) { return to_body(alternative); }, event);
}

event::Packet to_event(const Packet& packet) {
  const std::span<const std::uint8_t> payload = packet.frame.payload();
  return {get_packet_name(packet.frame), transcript::Bytes(payload.begin(), payload.end())};
}

event::PacketName get_packet_name(const Frame& frame) {
  return frame.is_spawn() ? event::PacketName::spawn : event::PacketName::retire;
}

transcript::Json make_create_result(const WatchedZone& zone, ZoneHandle handle) {
  return transcript::Json::Object{
      {"handle", handle}, {"id", zone.id}, {"shape", std::string(name_of(zone.geometry.shape))}};
}

transcript::DispatchKey get_dispatch_key(const Event& event) {
  return std::visit(
      []<class EventType>(const EventType& alternative) {
        transcript::DispatchKey key{event_topic<EventType>};
        if constexpr (requires { alternative.hazard; }) key.serial = alternative.hazard.serial();
        if constexpr (requires { alternative.player; }) key.player = alternative.player;
        if constexpr (requires { alternative.id; }) key.name = alternative.id.text();
        if constexpr (requires { alternative.effect; }) key.name = alternative.effect.text();
        return key;
      },
      event);
}

}  // namespace ringfence::world
