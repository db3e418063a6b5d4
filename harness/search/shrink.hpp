#pragma once

#include <functional>

#include "generate/ops.hpp"

namespace ringfence::search {

/// Returns whether a well-formed scenario reproduces the failure that is being minimized.
using FailurePredicate = std::function<bool(const Ops&)>;

/// The budget counts executed ops rather than time, so that the result is deterministic.
inline constexpr std::size_t default_op_budget = 12'000'000;

/// Removes ops and fields from `ops` and simplifies its numbers, keeping each change for which `still_fails`
/// returns true. Stops at a fixed point, or when the candidates have cost `op_budget` ops in total.
[[nodiscard]] Ops shrink(Ops ops, const FailurePredicate& still_fails,
                         std::size_t op_budget = default_op_budget);

}  // namespace ringfence::search
