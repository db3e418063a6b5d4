#pragma once

#include "ringfence/kernel/ids.hpp"
#include "transcript/op.hpp"

namespace ringfence::view {

/// The fields that the viewer needs from any kind of event. An expected event may omit any of them.
struct EventFields {
  enum class Transition : std::uint8_t { none, entry, exit };

  explicit EventFields(const transcript::Event& event)
      : is_hazard_event(event.family() == transcript::Family::hazard) {
    namespace kinds = transcript::event;
    if (event.get<kinds::HazardEntered>() != nullptr || event.get<kinds::ZoneEnter>() != nullptr)
      transition = Transition::entry;
    if (event.get<kinds::HazardLeft>() != nullptr || event.get<kinds::ZoneExit>() != nullptr)
      transition = Transition::exit;
    const auto read_fields = [this](const auto& body) {
      if constexpr (requires { body.player; }) player = body.player;
      if constexpr (requires { body.serial; }) serial = body.serial;
      if constexpr (requires { body.handle; }) {
        zone = body.id;
        handle = body.handle;
      }
    };
    std::visit(read_fields, event.body);
  }

  /// Whether the event is an entry to or an exit from a hazard or a zone.
  Transition transition = Transition::none;
  bool is_hazard_event = false;
  std::optional<PlayerId> player;
  std::optional<std::int64_t> serial;
  std::optional<std::string> zone;
  std::optional<std::int64_t> handle;
};

}  // namespace ringfence::view
