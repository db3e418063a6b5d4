#pragma once

#include "cli/console.hpp"
#include "cli/junit_file.hpp"
#include "cli/path_registry.hpp"

namespace ringfence::cli {

/// A subcommand. Its constructor adds it and its options to the parser, and registers the options' paths.
class Command {
 public:
  virtual ~Command() = default;

  /// Runs with the parsed options. Throws `FatalError` if it cannot.
  [[nodiscard]] virtual ExitCode run(const Console& console) const = 0;

  CLI::App& parser;
  PathRegistry paths{parser};
  JunitFile junit{"ringfence " + parser.get_name()};

 protected:
  /// `example` is what follows the command's name in the help's example.
  Command(CLI::App& app, const std::string& name, const std::string& description, const std::string& example)
      : parser(*app.add_subcommand(name, description)->footer("Example: ringfence " + name + " " + example)) {
  }
};

using CommandFactory = std::unique_ptr<Command>(CLI::App& app);
CommandFactory make_run_command, make_replay_command, make_show_command, make_check_command,
    make_conform_command, make_explore_command, make_shrink_command, make_view_command, make_lint_command,
    make_serve_command;

}  // namespace ringfence::cli
