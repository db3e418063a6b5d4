#pragma once

#include "lint/definition.hpp"

namespace ringfence::lint {

/// Returns the definitions in `text`, which may have `//` comments and any number of top-level objects or
/// arrays, as in JSON Lines. Throws `InputError` if it is malformed, and otherwise as `find_definitions`.
[[nodiscard]] std::vector<Definition> find_json_definitions(const std::string& file_name,
                                                            std::string_view text);

/// Whether one of the first 100 values in `text` is an op or an event, possibly with a misspelt name.
[[nodiscard]] bool is_transcript_text(std::string_view text);

}  // namespace ringfence::lint
