#pragma once

#include "cli/console.hpp"

namespace ringfence::cli {

/// Parses and runs a command line, given without the program's name. Errors are printed, not thrown.
[[nodiscard]] ExitCode dispatch(std::vector<std::string> arguments, const Console& console);

}  // namespace ringfence::cli
