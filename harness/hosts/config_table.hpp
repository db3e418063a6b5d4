#pragma once

#include <functional>
#include <map>

#include "transcript/json.hpp"

namespace ringfence::hosts {

/// A table in a Lua or JSON config file. Unlike `Json`, it has a source location and may be shared or cyclic.
struct Table {
  /// Throws `FatalError` on a timeout, and `std::runtime_error` if the function fails or returns no number.
  using Function = std::function<double(double)>;

  struct Entry {
    /// A string, or a number such as a list index.
    transcript::Json key;
    /// The JSON is never an array or an object.
    std::variant<transcript::Json, const Table*, Function> value;

    /// Returns null if the value is not a table.
    [[nodiscard]] const Table* get_table() const {
      const auto* pointer = std::get_if<const Table*>(&value);
      return pointer != nullptr ? *pointer : nullptr;
    }
    /// Returns the key, or "" if it is a number.
    [[nodiscard]] std::string_view get_name() const {
      const auto* text = key.get<std::string>();
      return text != nullptr ? std::string_view(*text) : "";
    }
  };

  std::vector<Entry> entries{};
  /// Whether the keys are consecutive indices.
  bool is_list = false;
  /// Whether another table inherits from it through `__index`, in which case it may be incomplete.
  bool is_prototype = false;
  /// Whether a Lua prelude created it and no config file modified it.
  bool is_stub = false;
  /// Empty and 0 if unknown.
  std::string_view file{};
  std::size_t line = 0;
  /// For lint's key searches in a large table, which would otherwise repeat for each table that refers to it.
  mutable std::map<std::string, const Entry*, std::less<>> lookup_cache{};
};

/// A top-level table of `file`. `name` is its global's name, "return" for a Lua result, or "" in JSON.
struct RootTable {
  std::string name;
  std::string file;
  const Table* table;
};

}  // namespace ringfence::hosts
