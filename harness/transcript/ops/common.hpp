#pragma once

// The field lists that ops of several systems share.

#include "transcript/fields.hpp"

namespace ringfence::transcript::op {

template <const RecordKind& record_kind>
struct EmptyOp {
  static constexpr RecordKind kind = record_kind;

  static void describe(auto&& /*field*/) {}
};

template <const RecordKind& record_kind>
struct PlayerOp {
  static constexpr RecordKind kind = record_kind;
  PlayerRef player{};

  static void describe(auto&& field) { field("player", &PlayerOp::player); }
};

}  // namespace ringfence::transcript::op
