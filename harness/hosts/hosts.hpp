#pragma once

#include <filesystem>
#include <optional>

namespace ringfence::hosts {

/// The user's modules to host (see docs/reference/hosts.md). `luau_hazards` cannot be combined with the Lua
/// modules.
struct Files {
  std::optional<std::filesystem::path> lua_zones{};
  std::optional<std::filesystem::path> lua_service{};
  std::optional<std::filesystem::path> luau_hazards{};
  std::optional<std::filesystem::path> prelude{};
};

/// Serves the subject protocol on standard input and output until the input ends. For `luau_hazards`, it
/// replaces this process with Node. Throws `FatalError` if `files` is invalid or a module raises an error.
void serve(const Files& files);

}  // namespace ringfence::hosts
