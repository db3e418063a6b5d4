#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ringfence::hosts {

struct Script {
  /// The relative path of a host script, such as "lua/main.lua", or the role of a user's, such as "zones".
  std::string name;
  std::string text;
  /// The file name in error messages and tracebacks.
  std::string path = "[host] " + name;
};

/// Returns the scripts in the subdirectories of hosts/, which the build embeds in the executable.
[[nodiscard]] std::vector<Script> get_host_scripts();

/// These read all of a user's file. They throw `FatalError` if it is unreadable, UTF-16 or over 256 MiB.
[[nodiscard]] std::string read_text(std::istream& stream, const std::string& file_name);
[[nodiscard]] Script read_script(std::string role, const std::filesystem::path& path);

}  // namespace ringfence::hosts
