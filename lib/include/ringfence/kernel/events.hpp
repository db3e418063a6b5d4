#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "ringfence/hazards/hazard.hpp"
#include "ringfence/kernel/ids.hpp"

namespace ringfence {

/// Published by `Roster::leave`, after `player` has been removed from the roster.
struct SessionEnd {
  static constexpr std::string_view topic = "Kernel.SessionEnd";
  PlayerId player;
};

/// The server repositioned `player`, so no path is tested from the previous position (H15). Published by
/// `Roster::teleport`, or by the game.
struct Forgive {
  static constexpr std::string_view topic = "AntiExploit.Forgive";
  PlayerId player;
};

/// Published by `Hazards::spawn`, after the spawn packet has been sent (H5).
struct HazardSpawned {
  static constexpr std::string_view topic = "Hazard.Spawned";
  Hazard hazard;
};

/// `player` entered `hazard`, or passed through it since the previous sweep (H14).
struct HazardEntered {
  static constexpr std::string_view topic = "Hazard.Entered";
  Hazard hazard;
  PlayerId player;
};

/// `player` is no longer in `hazard`. For each pair, it alternates with `HazardEntered` (H19).
struct HazardLeft {
  static constexpr std::string_view topic = "Hazard.Left";
  Hazard hazard;
  PlayerId player;
};

/// The last event of `hazard`. It follows the `HazardLeft` of every occupant (H18).
struct HazardRetired {
  /// In order: the duration elapsed, `Hazard::stop` was called, the anchor was lost, a radius curve threw, or
  /// `Hazards::destroy` was called.
  enum class Reason : std::uint8_t { duration, stop, anchor, curve, destroy };

  static constexpr std::string_view topic = "Hazard.Retired";
  Hazard hazard;
  Reason reason;
};

/// An immutable, reference-counted string. Copying it does not allocate, and it stays valid after its zone or
/// effect has been removed.
class Name {
 public:
  /// Takes ownership of `text`.
  explicit Name(std::string text) : text_(std::make_shared<const std::string>(std::move(text))) {}

  /// Returns the string, which is valid for as long as any copy of this `Name` exists.
  [[nodiscard]] const std::string& text() const { return *text_; }
  /// Compares the contents of `name` with `text`.
  friend bool operator==(const Name& name, std::string_view text) { return name.text() == text; }

 private:
  std::shared_ptr<const std::string> text_;
};

/// Identifies a zone within one `ZoneService`. Handles are never reused (S10).
using ZoneHandle = std::int64_t;

/// The fields of `ZoneEnter` and `ZoneExit`.
struct ZoneEdge {
  PlayerId player;
  /// The zone's `WatchedZone::enter_event` or `WatchedZone::exit_event`.
  Name name;
  /// The zone's `WatchedZone::id`.
  Name id;
  ZoneHandle handle;
};

/// A poll found that the player has entered a zone (S2).
struct ZoneEnter : ZoneEdge {
  static constexpr std::string_view topic = "Zone.Enter";
};

/// The player exited a zone (S2), or the zone was removed or replaced with the player inside (S11).
struct ZoneExit : ZoneEdge {
  static constexpr std::string_view topic = "Zone.Exit";
};

/// The fields of `EffectApplied` and `EffectTick`.
struct EffectState {
  PlayerId player;
  Name effect;
  /// The current stack count, from 1 to `EffectDefinition::max_stacks`.
  std::int64_t stacks;
};

/// An effect started on the player, or was applied again (E2).
struct EffectApplied : EffectState {
  static constexpr std::string_view topic = "Effect.Applied";
};

/// One tick of an active effect (E2).
struct EffectTick : EffectState {
  static constexpr std::string_view topic = "Effect.Tick";
};

/// `effect` is no longer active on `player`.
struct EffectEnded {
  /// In order: the duration elapsed, `Effects::remove` was called, the player left the last linked hazard, or
  /// the player's session ended.
  enum class Reason : std::uint8_t { duration, removed, hazard, session };

  static constexpr std::string_view topic = "Effect.Ended";
  PlayerId player;
  Name effect;
  Reason reason;
};

/// Any event on the bus. Each alternative has a `topic`, which `Bus::subscribe` matches.
using Event = std::variant<SessionEnd, Forgive, HazardSpawned, HazardEntered, HazardLeft, HazardRetired,
                           ZoneEnter, ZoneExit, EffectApplied, EffectTick, EffectEnded>;

/// Returns the topic of `event`, such as "Hazard.Entered". The string is never deallocated.
[[nodiscard]] std::string_view topic_of(const Event& event);

}  // namespace ringfence
