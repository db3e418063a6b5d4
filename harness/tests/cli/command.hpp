#pragma once

#include "cli/dispatch.hpp"
#include "test_support.hpp"

namespace ringfence::test {

struct CommandResult {
  int status;
  std::string out;
  std::string err;
};

inline CommandResult run_ringfence(const std::vector<std::string>& arguments) {
  std::ostringstream out;
  std::ostringstream err;
  const cli::ExitCode status =
      cli::dispatch(arguments, {.out = out, .err = err, .program = RINGFENCE_COMMAND});
  return {static_cast<int>(status), out.str(), err.str()};
}

}  // namespace ringfence::test
