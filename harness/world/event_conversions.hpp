#pragma once

// Converts the library's events to transcript events, for the world and the recorder.

#include "ringfence/hazards/wire.hpp"
#include "ringfence/kernel/events.hpp"
#include "ringfence/zones/service.hpp"
#include "transcript/recorded_callbacks.hpp"

namespace ringfence::world {

/// Returns nothing for `SessionEnd` and `Forgive`, which have no transcript event.
[[nodiscard]] std::optional<transcript::Event::Body> to_event(const Event& event);
[[nodiscard]] transcript::event::Packet to_event(const Packet& packet);
[[nodiscard]] transcript::event::PacketName get_packet_name(const Frame& frame);
/// Returns the `Result` value of a successful `zone.create`.
[[nodiscard]] transcript::Json make_create_result(const WatchedZone& zone, ZoneHandle handle);
/// Returns the fields by which a `when` op selects `event`. The key's `name` points into `event`.
[[nodiscard]] transcript::DispatchKey get_dispatch_key(const Event& event);

}  // namespace ringfence::world
