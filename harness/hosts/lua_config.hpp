#pragma once

#include <filesystem>
#include <memory>

#include "hosts/config_table.hpp"

namespace ringfence::hosts {

struct LuaConfigOptions {
  /// These run in order and share their globals.
  std::vector<std::filesystem::path> files{};
  /// Stubs for the game's globals, which run before `files`.
  std::optional<std::filesystem::path> prelude{};
  /// The limit on the total running time of the Lua code, including later calls of a `Table::Function`.
  double timeout_seconds = 10;
};

/// Runs Lua config files in the sandbox, and copies the tables that they return or assign to globals.
class LuaConfig {
 public:
  /// Throws `FatalError` if a file is unreadable, raises an error, or exceeds the time or memory limit.
  explicit LuaConfig(const LuaConfigOptions& options);
  ~LuaConfig();

  /// The tables and their functions are valid for the lifetime of this object.
  [[nodiscard]] const std::vector<RootTable>& get_roots() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace ringfence::hosts
