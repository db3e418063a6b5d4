#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "cli/option_values.hpp"

namespace ringfence::cli {

using Path = std::filesystem::path;

enum class PathRole : std::uint8_t {
  input,
  /// The command writes files with generated names into it.
  output_directory,
  output_file,
};

/// Tracks the paths that a command reads and writes, so that no output overwrites another of them.
class PathRegistry {
 public:
  explicit PathRegistry(CLI::App& command) : command_(command) {}

  /// Adds the option `name`, bound to `variable`: a path, an optional path or a vector of paths.
  CLI::Option* add_option(PathRole role, const std::string& name, auto& variable,
                          const std::string& description) {
    CLI::Option* option = command_.add_option(name, variable, description)->check(reject_empty_value);
    options_.emplace(role, option);
    return option->type_name(name.starts_with('-') ? "PATH" : "");
  }

  /// Call it after parsing, and before any work. Throws `FatalError` for an output that cannot be
  /// written, or that is also an input or another output.
  void validate_paths();

  /// For a generated file name: returns `path`, with a number appended if it is one of the registered files.
  [[nodiscard]] Path make_unique_path(const Path& path) const;

 private:
  void register_input(const Path& path);
  void register_directories(Path directory, const std::string& option_name);
  void register_output_file(const Path& path, const std::string& option_name);

  CLI::App& command_;
  std::multimap<PathRole, const CLI::Option*> options_;
  /// By file identity: what the file is to the command, for a message.
  std::map<std::string, std::string> descriptions_;
};

}  // namespace ringfence::cli
