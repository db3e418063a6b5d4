#include "cli/console.hpp"

#include <fmt/color.h>

namespace ringfence::cli {

ExitCode get_exit_code(const check::RunResult& result) {
  if (result.inconclusive) return ExitCode::error;
  return result.findings.empty() ? ExitCode::success : ExitCode::finding;
}

std::string Console::format_label(ExitCode code) const {
  const char* label = std::array{"PASS", "FAIL", "ERROR"}.at(static_cast<std::size_t>(code));
  if (!use_colour) return label;
  const auto colour = code == ExitCode::success ? fmt::terminal_color::green : fmt::terminal_color::red;
  return fmt::format(fg(colour) | fmt::emphasis::bold, "{}", label);
}

}  // namespace ringfence::cli
