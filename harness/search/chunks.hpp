#pragma once

// Chunk removal, for minimizing a sequence of ops, JSON values or bytes.

#include <algorithm>
#include <cstddef>

namespace ringfence::search {

/// Returns a copy of `items` without the elements in [`start`, `end`).
template <class Sequence>
[[nodiscard]] Sequence copy_without(Sequence items, std::size_t start, std::size_t end) {
  items.erase(items.begin() + static_cast<std::ptrdiff_t>(start),
              items.begin() + static_cast<std::ptrdiff_t>(end));
  return items;
}

/// Calls `visit(start, end)` for each chunk of `items`, halving the chunk size from half of the sequence down
/// to 1. `visit` may remove or replace its chunk. Each pass runs backward, because later elements tend to
/// depend on earlier ones.
void for_each_chunk(const auto& items, const auto& visit) {
  for (std::size_t size = std::max<std::size_t>(items.size() / 2, 1); size > 0; size /= 2) {
    for (std::size_t end = items.size(); end > 0; end -= std::min(size, end))
      visit(end - std::min(size, end), end);
  }
}

}  // namespace ringfence::search
