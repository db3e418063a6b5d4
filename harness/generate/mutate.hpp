#pragma once

#include "generate/generator.hpp"

namespace ringfence::generate {

/// Replaces one value in `op` with NaN, an infinity, an extreme number or JSON of the wrong type, provided
/// that `op` stays well-formed. Does nothing to the ops that determine how much work a run takes.
void inject_invalid_value(Op& op, Rng& rng);

/// Returns a well-formed copy of `ops` with ops inserted, removed, duplicated, swapped or given invalid
/// values. `ops` must be well-formed.
[[nodiscard]] Ops mutate(const Ops& ops, std::uint64_t seed, const GeneratorOptions& options);

/// Returns a prefix of `first` followed by a suffix of `second`, or `first` if that would be malformed.
[[nodiscard]] Ops splice(const Ops& first, const Ops& second, std::uint64_t seed);

/// Returns a scenario that restores the state at some point of `base`, a user's transcript, and continues
/// with generated ops. Its length depends on the size of that state, not on the length of `base`.
[[nodiscard]] Ops generate_around(const Ops& base, std::uint64_t seed, const GeneratorOptions& options);

}  // namespace ringfence::generate
