#pragma once

#include <filesystem>

#include "view/view_input.hpp"

namespace ringfence::view {

/// Runs the failing case `records` again, on the subject or else the library, and writes its page to `path`.
/// Returns a status line, so that a failure to render does not lose `finding`. Throws `FatalError` only if
/// the file cannot be written.
[[nodiscard]] std::string write_finding_page(const std::filesystem::path& path, const std::string& name,
                                             const std::vector<transcript::Record>& records,
                                             const check::Finding& finding,
                                             const SubjectRunner& run_on_subject);

}  // namespace ringfence::view
