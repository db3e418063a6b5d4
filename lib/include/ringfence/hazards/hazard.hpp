#pragma once

#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include "ringfence/kernel/clock.hpp"
#include "ringfence/kernel/ids.hpp"
#include "ringfence/vec.hpp"

namespace ringfence {

/// Identifies a hazard definition. From 0 to 255.
using HazardId = int;
/// Identifies a live hazard in packets. From 1 to 65535, and reusable after the hazard has retired (H6).
using Serial = std::uint16_t;

/// An anchor that follows `entity`, which must be a part or a model (H12).
struct FollowEntity {
  EntityId entity;
};

/// An anchor that follows the character that `player` has at spawn time, but no later character (H12).
struct FollowPlayer {
  PlayerId player;
};

/// The centre of a hazard: a fixed position in world units, or a body to follow.
using Anchor = std::variant<Vec3, FollowEntity, FollowPlayer>;

namespace detail {
struct HazardRecord;
class HazardManager;
}  // namespace detail

/// A reference-counted handle to one spawned hazard. It never dangles: after the hazard has retired, the
/// handle still describes it, and never refers to another hazard (H7).
class Hazard {
 public:
  /// Returns the serial that identifies the hazard in packets.
  [[nodiscard]] Serial serial() const;
  /// Returns the id of the hazard's definition.
  [[nodiscard]] HazardId id() const;
  /// Returns the anchor that was passed to `Hazards::spawn`.
  [[nodiscard]] const Anchor& anchor() const;
  /// Returns the anchor's position at spawn time.
  [[nodiscard]] Vec3 origin() const;
  /// Returns `SpawnOptions::seed`, or the serial if no seed was given.
  [[nodiscard]] double seed() const;
  /// Returns the game time of the spawn.
  [[nodiscard]] Time spawned() const;
  /// Returns the expiry time, or `never` if there is no duration. The first sweep at or after this time
  /// retires the hazard (H11).
  [[nodiscard]] Time runs_out() const;
  /// Returns the sequence number of the spawn within its kernel, from 1. Unlike a serial, it is never reused.
  [[nodiscard]] std::uint64_t ordinal() const;

  /// Returns true until the hazard retires or its `Hazards` is destructed.
  [[nodiscard]] bool live() const;
  /// Returns the players who are inside, in ascending order of id.
  [[nodiscard]] std::vector<PlayerId> occupants() const;

  /// Retires the hazard immediately, with the reason `stop` (H18). Does nothing if it is not live.
  void stop() const;

  /// Returns true if both handles refer to the same spawn.
  bool operator==(const Hazard&) const = default;

 private:
  friend class detail::HazardManager;
  explicit Hazard(std::shared_ptr<detail::HazardRecord> record) : record_(std::move(record)) {}

  std::shared_ptr<detail::HazardRecord> record_;
};

}  // namespace ringfence
