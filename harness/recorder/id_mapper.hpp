#pragma once

#include <cstdint>
#include <map>

#include "ringfence/kernel/ids.hpp"

namespace ringfence::recorder {

/// Maps ids that a transcript cannot contain, such as 64-bit account ids and entity 0, to stable substitutes.
class IdMapper {
 public:
  /// Preserves the order of ids, which determines the order of events (H21). Throws `UnsupportedCallError`
  /// if no substitute is free between those of the neighbours of `id`.
  std::int64_t map_player(PlayerId id) {
    if (id >= -max_unmapped_id && id <= max_unmapped_id) return id;
    return id > 0 ? insert_ordered(positive_players_, id) : -insert_ordered(negative_players_, ~id);
  }
  std::int64_t map_entity(EntityId id);

 private:
  /// The integers above this, up to `transcript::max_integer`, are reserved for substitutes.
  static constexpr std::int64_t max_unmapped_id = std::int64_t{1} << 52;
  using Table = std::map<std::int64_t, std::int64_t>;

  static std::int64_t insert_ordered(Table& table, std::int64_t id);

  Table positive_players_;
  /// Maps `~id` to the negated substitute, so that both are positive.
  Table negative_players_;
  Table entities_;
};

}  // namespace ringfence::recorder
