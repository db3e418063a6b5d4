#pragma once

// Generic access to an op's fields by type, for mutation and shrinking.

#include "transcript/op.hpp"

namespace ringfence::transcript {

/// Pointers into one op, in field order. The ops nested in its `do` are not included.
struct FieldPointers {
  std::vector<double*> doubles;
  std::vector<Point*> points;
  std::vector<PlayerRef*> players;
  std::vector<Anchor*> anchors;
  std::vector<Bytes*> frames;
  /// Every JSON value, in pre-order.
  std::vector<Json*> values;
};

[[nodiscard]] FieldPointers collect_field_pointers(Op& op);
[[nodiscard]] FieldPointers collect_field_pointers(Json& json);

/// Clears the optional field at `index` among those that are present. Returns false if there is none.
bool remove_optional_field(Op& op, std::size_t index);

}  // namespace ringfence::transcript
