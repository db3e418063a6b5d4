#include <unistd.h>

#include <cstdlib>
#include <iostream>

#include "cli/dispatch.hpp"

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  const char* no_colour = std::getenv("NO_COLOR");
  const ringfence::cli::Console console{
      .out = std::cout,
      .err = std::cerr,
      .use_colour = ::isatty(STDOUT_FILENO) != 0 && (no_colour == nullptr || *no_colour == '\0'),
      .is_interactive = ::isatty(STDERR_FILENO) != 0,
  };
  return static_cast<int>(dispatch({argv + 1, argv + argc}, console));
}
