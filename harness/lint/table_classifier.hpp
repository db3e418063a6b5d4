#pragma once

// Decides which config tables are intended as definitions: an invalid zone must count, and a map blip or a
// menu must not. docs/guides/lint.md lists the rules. Keys match in any case.

#include "lint/definition.hpp"

namespace ringfence::lint {

/// Returns the kind of `table`, if it is a definition. `likely_kind` is the kind that its context suggests.
[[nodiscard]] std::optional<DefinitionKind> classify_table(const Table& table,
                                                           std::optional<DefinitionKind> likely_kind);
/// Returns the likely kind of the entries of `table`, from those that can be classified or from `name`.
[[nodiscard]] std::optional<DefinitionKind> classify_entries(const Table& table, std::string_view name);
/// The same for a list that is an entire input file, where an id and geometry suffice for a zone.
[[nodiscard]] std::optional<DefinitionKind> classify_file_entries(const Table& list);

[[nodiscard]] bool has_id(const Table& table);
/// Whether an item of `list` has an id, and keys that make it a definition in any context.
[[nodiscard]] bool has_definition_with_id(const Table& list);

}  // namespace ringfence::lint
