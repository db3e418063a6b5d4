#include "view/finding_page.hpp"

#include <fmt/core.h>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "view/page.hpp"

namespace ringfence::view {

std::string write_finding_page(const std::filesystem::path& path, const std::string& name,
                               const std::vector<transcript::Record>& records, const check::Finding& finding,
                               const SubjectRunner& run_on_subject) {
  const auto format_failure = [&](std::string_view cause) {
    return fmt::format("No page for {}: {}\n", name, cause);
  };
  if (!run_on_subject && finding.kind == check::Finding::Kind::fault)
    return format_failure("rendering would run the library, which crashed or hung on it");

  std::string html;
  try {
    const auto open = [&] { return std::make_unique<transcript::MemorySource>(records, name); };
    const ViewInput input = load_view_input(open, run_on_subject, RunMode::run);
    if (input.result.findings.empty()) return format_failure("the failure did not reproduce");
    html = render_page(input).html;
  } catch (const support::FatalError& error) {
    return format_failure(error.what());
  }
  support::write_file(path, html);
  return fmt::format("Wrote {}\n", support::escape_text(path.string()));
}

}  // namespace ringfence::view
