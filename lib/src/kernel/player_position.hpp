#pragma once

#include "numeric.hpp"
#include "ringfence/kernel/roster.hpp"

namespace ringfence::detail {

/// The implementation of `Player::living_position`, inline for use in hot loops.
inline std::optional<Vec3> get_living_position(const Player& player) {
  return player.character && player.alive ? filter_finite(player.character->position) : std::nullopt;
}

}  // namespace ringfence::detail
