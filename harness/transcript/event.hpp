#pragma once

#include "transcript/events/client.hpp"
#include "transcript/events/server.hpp"
#include "transcript/out_of_line_variant.hpp"

namespace ringfence::transcript {

/// The part of an event's name before the dot.
enum class Family : std::uint8_t {
  result,
  warning,
  packet,
  hazard,
  effect,
  zone,
  link,
  client,
  visual,
  hook
};
constexpr auto get_enumerator_names(Family /*tag*/) {
  return make_name_array("Result", "Warning", "Packet", "Hazard", "Effect", "Zone", "Link", "Client",
                         "Visual", "Hook");
}

/// One output of the world. Every field is optional, because an expectation may omit any of them.
struct Event {
  using Body = OutOfLineVariant<std::variant<
      event::Result, event::Warning, event::Packet, event::HazardSpawned, event::HazardEntered,
      event::HazardLeft, event::HazardRetired, event::EffectApplied, event::EffectTick, event::EffectEnded,
      event::ZoneEnter, event::ZoneExit, event::LinkDropped, event::LinkDelivered, event::ClientAwake,
      event::ClientAsleep, event::VisualCreated, event::VisualAcquired, event::VisualMoved,
      event::VisualCleared, event::VisualQuieted, event::VisualReleased, event::VisualDestroyed,
      event::HookAcquire, event::HookRender, event::HookRetire>>;
  std::optional<double> t{};
  Body body{};

  /// Returns the body if it is a `T`, or null.
  template <class T>
  [[nodiscard]] const T* get() const {
    return std::get_if<T>(&body);
  }

  [[nodiscard]] std::string_view name() const;
  [[nodiscard]] Family family() const;
  /// Returns whether this is a `Result` with an `error`.
  [[nodiscard]] bool is_error_result() const;
};

}  // namespace ringfence::transcript
