#pragma once

#include <cstdint>
#include <ostream>
#include <string>

#include "check/run_result.hpp"

namespace ringfence::cli {

/// A command with several results exits with the highest.
enum class ExitCode : std::uint8_t { success = 0, finding = 1, error = 2 };

[[nodiscard]] ExitCode get_exit_code(const check::RunResult& result);

struct Console {
  std::ostream& out;
  std::ostream& err;
  bool use_colour = false;
  /// Whether `err` is a terminal, on which a progress line can be redrawn.
  bool is_interactive = false;
  /// The path of this executable, which also runs the Lua and Luau hosts.
  std::string program = "/proc/self/exe";

  /// Returns "PASS", "FAIL" or "ERROR".
  [[nodiscard]] std::string format_label(ExitCode code) const;
};

}  // namespace ringfence::cli
