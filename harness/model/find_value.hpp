#pragma once

namespace ringfence::model {

/// Returns a pointer to the value that `map` has for `key`, or null.
auto* find_value(auto& map, const auto& key) {
  const auto entry = map.find(key);
  return entry != map.end() ? &entry->second : nullptr;
}

}  // namespace ringfence::model
