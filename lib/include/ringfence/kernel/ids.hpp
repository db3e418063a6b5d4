#pragma once

#include <cstdint>

namespace ringfence {

/// Identifies anything that can occupy a hazard or a zone: a player, a bot or an NPC. Chosen by the game.
using PlayerId = std::int64_t;
/// Identifies an object that a hazard or a zone can follow. Chosen by the game.
using EntityId = std::int64_t;

/// Identifies one lifetime of an entity, or one character of a player. A later entity or character with the
/// same id is a different instance.
struct Instance {
  /// Whether `id` is an `EntityId` or a `PlayerId`.
  enum class Of : std::uint8_t { entity, player };

  Of of = Of::entity;
  std::int64_t id = 0;
  /// The `Body::generation` of the instance.
  std::uint64_t generation = 0;
};

}  // namespace ringfence
