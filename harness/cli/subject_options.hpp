#pragma once

#include "check/target.hpp"
#include "cli/console.hpp"
#include "cli/path_registry.hpp"
#include "hosts/hosts.hpp"
#include "view/view_input.hpp"

namespace ringfence::cli {

/// The options that select a subject. Without them, the target is the library.
struct SubjectOptions {
  std::optional<std::string> shell_command;
  hosts::Files files;
  std::optional<double> timeout_seconds;

  void add_options(CLI::App& command, PathRegistry& paths);
  /// Adds only the options that name Lua and Luau files.
  void add_file_options(PathRegistry& paths);

  [[nodiscard]] bool has_script() const { return files.lua_zones || files.lua_service || files.luau_hazards; }
  [[nodiscard]] bool has_subject() const { return shell_command || has_script(); }

  /// Throws `FatalError` if the options conflict or the subject does not start.
  [[nodiscard]] std::unique_ptr<check::Target> make_target(const Console& console) const;
  /// Returns the options as shell text, each after a space.
  [[nodiscard]] std::string format_flags() const;
  /// Returns the shell command that runs `file` on the same target.
  [[nodiscard]] std::string format_run_command(const Path& file) const {
    return "ringfence run " + support::quote_shell_argument(file.string()) + format_flags();
  }
};

/// Returns the viewer's callback for running a transcript on `target`, which is empty for the library.
[[nodiscard]] view::SubjectRunner make_subject_runner(check::Target& target);

}  // namespace ringfence::cli
