#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <variant>

#include "ringfence/error.hpp"
#include "ringfence/kernel/clock.hpp"
#include "ringfence/kernel/events.hpp"
#include "ringfence/vec.hpp"

namespace ringfence {

class Kernel;
enum class EntityKind : std::uint8_t;
struct Arrival;
struct EffectDefinition;
struct HazardDefinition;
struct HazardOptions;
struct Motion;
struct Packet;
struct Radii;
struct SpawnOptions;
struct WatchedZone;
struct ZoneServiceOptions;

/// Receives the text of a warning. `message` is valid only during the call. Exceptions are discarded.
using WarningHandler = std::function<void(std::string_view message)>;

/// One struct for each public function that changes state, containing the arguments of one call. The function
/// documents the fields. Pointers and views are valid only during `Observer::on_call`.
namespace call {

// clang-format off
// `Kernel::advance`, or `Kernel::jump` if `jump` is true.
struct Advance { Duration by; bool jump; };
// `Roster`
struct Join { PlayerId player; const Arrival* arrival; };
struct Move { PlayerId player; Vec3 position; const Motion* motion; };
struct Teleport { PlayerId player; Vec3 position; };
struct Kill { PlayerId player; };
struct Despawn { PlayerId player; };
struct Respawn { PlayerId player; Vec3 position; };
struct SetBucket { PlayerId player; std::int64_t bucket; };
struct Leave { PlayerId player; };
struct PlaceEntity { EntityId entity; Vec3 position; std::optional<double> yaw; EntityKind kind; };
struct DestroyEntity { EntityId entity; };
// `Hazards` and `Hazard`. `AttachHazards` is the constructor, and `DestroyHazards` is `Hazards::destroy`.
struct AttachHazards { const HazardOptions* options; };
struct DefineHazard { HazardId id; const HazardDefinition* definition; };
struct SpawnHazard { HazardId id; const Anchor* anchor; const SpawnOptions* options; };
struct StopHazard { const Hazard* hazard; };
struct Sweep {};
struct DestroyHazards {};
// `ZoneService`. `player` is the service's local player.
struct CreateZone { PlayerId player; std::string_view owner; const WatchedZone* zone; };
struct RemoveZone { PlayerId player; std::string_view owner; ZoneHandle handle; };
struct StopOwner { PlayerId player; std::string_view owner; };
struct Poll { PlayerId player; };
// `Effects`
struct DefineEffect { std::string_view effect; const EffectDefinition* definition; };
struct ApplyEffect { PlayerId player; std::string_view effect; };
struct RemoveEffect { PlayerId player; std::string_view effect; };
struct LinkEffect { HazardId id; std::string_view effect; };
// `Hazards::make_swept`, `ZoneService::watch_crossings` and `Bus::publish`
struct MakeSwept { HazardId id; };
struct WatchCrossings { PlayerId player; std::string_view owner; ZoneHandle handle; };
struct Publish { const Event* event; };
// Constructors (`Attach`) and destructors (`Detach`) of systems. The pointer identifies the system.
struct DetachHazards { const HazardOptions* options; };
struct AttachZones { PlayerId player; const ZoneServiceOptions* options; };
struct DetachZones { PlayerId player; const ZoneServiceOptions* options; };
struct AttachEffects { const void* system; };
struct DetachEffects { const void* system; };
// clang-format on

}  // namespace call

/// Any call that changes state.
using Call =
    std::variant<call::Advance, call::Join, call::Move, call::Teleport, call::Kill, call::Despawn,
                 call::Respawn, call::SetBucket, call::Leave, call::PlaceEntity, call::DestroyEntity,
                 call::AttachHazards, call::DefineHazard, call::SpawnHazard, call::StopHazard, call::Sweep,
                 call::DestroyHazards, call::CreateZone, call::RemoveZone, call::StopOwner, call::Poll,
                 call::DefineEffect, call::ApplyEffect, call::RemoveEffect, call::LinkEffect, call::MakeSwept,
                 call::WatchCrossings, call::Publish, call::DetachHazards, call::AttachZones,
                 call::DetachZones, call::AttachEffects, call::DetachEffects>;

/// A state transition of a zone in a `ZoneService`.
enum class ZoneChange : std::uint8_t { created, entered, exited, removed };

/// Receives every input and output of the library, which is sufficient to replay a run. Pass one to the
/// `Kernel` constructor. A hook must not throw or change the library's state.
class Observer {
 public:
  virtual ~Observer() = default;

  /// Called first, at the end of the constructor of `kernel`.
  virtual void on_kernel(Kernel& /*kernel*/) {}
  /// Called at the start of `call`, before its arguments are validated.
  virtual void on_call(const Call& /*call*/) {}
  /// The most recent call failed with `error`.
  virtual void on_refusal(Error /*error*/) {}
  /// One of the library's scheduled jobs is starting: a sweep, a poll, or an effect's tick or expiry.
  virtual void on_timer() {}
  /// The radii of `hazard` are about to be evaluated. Any call before `on_curves` comes from its curves.
  virtual void on_asking(const Hazard& /*hazard*/) {}
  /// The radii of `hazard` were evaluated as `radii`, which is null if a curve threw.
  virtual void on_curves(const Hazard& /*hazard*/, const Radii* /*radii*/) {}
  /// `event` is about to be delivered. Any call before `on_delivered` comes from its handlers.
  virtual void on_delivery(const Event& /*event*/) {}
  /// Every subscriber has received the event.
  virtual void on_delivered() {}
  /// `packet` is about to be passed to `HazardOptions::send`. Also called if `send` is empty.
  virtual void on_packet(const Packet& /*packet*/) {}
  /// `message` is about to be passed to the `WarningHandler`.
  virtual void on_warning(std::string_view /*message*/) {}
  /// The innermost of these operations has finished: an `Advance`, a successful `CreateZone`, the sending of
  /// a packet, or a call of the `WarningHandler`.
  virtual void on_return() {}
  /// The library caught an exception from the game's code, with the message `what`. `on_warning` follows.
  virtual void on_exception(std::string_view /*what*/) {}

  // The remaining hooks are for visualisation. Replay does not need them.

  /// A sweep, explicit or scheduled, is about to read the roster.
  virtual void on_sweep() {}
  /// A poll for `player`, explicit or scheduled, is about to test the zones.
  virtual void on_poll(PlayerId /*player*/) {}
  /// The zone `handle` of `player` underwent `change`. Also called for a transition that has no event name,
  /// but not for zones that are removed because the session ended.
  virtual void on_zone(PlayerId /*player*/, ZoneHandle /*handle*/, ZoneChange /*change*/) {}
};

}  // namespace ringfence
