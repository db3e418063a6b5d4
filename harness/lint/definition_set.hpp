#pragma once

#include "lint/definition.hpp"

namespace ringfence::lint {

/// Runs every check on each of `definitions`, which one game uses at the same time, and checks their ids and
/// budgets together. Adds findings and counts to `result`. Throws `FatalError` if a Lua radius times out.
void check_definition_set(std::span<const Definition> definitions, const LintAssumptions& assumptions,
                          LintResult& result);

/// Returns the finding for the definition at `location`, whose `id` was first used at `first_location`.
[[nodiscard]] Finding make_duplicate_finding(DefinitionKind kind, const SourceLocation& location,
                                             const Json& id, const SourceLocation& first_location);
/// `error` is `zone_limit` or `vertex_budget`. `total_count` is the set's zone or vertex count, if known.
[[nodiscard]] Finding make_budget_finding(Error error, const SourceLocation& location,
                                          std::optional<std::size_t> total_count = {});

}  // namespace ringfence::lint
