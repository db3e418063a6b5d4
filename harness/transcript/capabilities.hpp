#pragma once

#include <set>
#include <string>

#include "transcript/op.hpp"

namespace ringfence::transcript {

/// The ops, events and settings that an implementation declares support for.
struct Capabilities {
  using Names = std::set<std::string, std::less<>>;

  Names ops;
  Names events;  // Event families, such as "Hazard".
  Names config;  // Fields of the `config` op, such as "tickRate".

  /// Returns the library's capabilities.
  static Capabilities all();

  [[nodiscard]] bool emits_family(Family family) const { return events.contains(get_name(family)); }
  /// Returns the first unsupported feature that `op` or a nested op uses, such as "zone.poll" or "config.up".
  [[nodiscard]] std::optional<std::string> find_unsupported_feature(const Op& op) const;
};

}  // namespace ringfence::transcript
