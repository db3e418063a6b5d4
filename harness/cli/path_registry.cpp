#include "cli/path_registry.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include "transcript/files.hpp"

namespace ringfence::cli {
namespace {

/// Returns a key that is equal for all names and links of one file, whether or not it exists yet.
std::string get_file_identity(const Path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) == 0) return fmt::format("{}:{}", status.st_dev, status.st_ino);
  std::error_code ignored;
  return weakly_canonical(absolute(path, ignored), ignored).string();
}

}  // namespace

void PathRegistry::validate_paths() {
  std::vector<std::tuple<PathRole, Path, std::string>> paths;
  for (const auto& [role, option] : options_) {
    for (const std::string& value : option->results()) paths.emplace_back(role, value, option->get_name());
    if (option->empty() && !option->get_default_str().empty())
      paths.emplace_back(role, option->get_default_str(), option->get_name());
  }
  // Inputs sort first. Without an output, there is no reason to list their directories.
  if (paths.empty() || std::get<PathRole>(paths.back()) == PathRole::input) return;
  for (const auto& [role, path, option_name] : paths) {
    if (role == PathRole::input) {
      register_input(path);
    } else if (role == PathRole::output_directory) {
      support::require_writable_directory(path);
      register_directories(path, option_name);
    } else {
      register_output_file(path, option_name);
    }
  }
}

Path PathRegistry::make_unique_path(const Path& path) const {
  Path unique = path;
  for (int number = 2; descriptions_.contains(get_file_identity(unique)); ++number)
    unique.replace_filename(fmt::format("{}-{}{}", path.stem().string(), number, path.extension().string()));
  return unique;
}

void PathRegistry::register_input(const Path& path) try {
  for (const Path& file :
       transcript::find_transcripts({support::is_standard_input(path) ? "/dev/stdin" : path}))
    descriptions_.emplace(get_file_identity(file), "an input");
} catch (const support::FatalError&) {
  return;  // The command itself reports a directory without transcripts.
}

void PathRegistry::register_directories(Path directory, const std::string& option_name) {
  for (; directory.has_relative_path(); directory = directory.parent_path())
    descriptions_.emplace(get_file_identity(directory), "a directory for " + option_name);
}

void PathRegistry::register_output_file(const Path& path, const std::string& option_name) {
  support::require_writable_file(path);
  std::error_code ignored;
  if (is_other(path, ignored)) return;  // A device or a pipe is not replaced.
  const auto [entry, is_new] = descriptions_.emplace(get_file_identity(path), "the file for " + option_name);
  if (!is_new) {
    throw support::FatalError(
        path.string(), fmt::format("this file is also {}; give {} another path", entry->second, option_name));
  }
  register_directories(path.parent_path(), option_name);
}

}  // namespace ringfence::cli
