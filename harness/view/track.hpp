#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "transcript/json.hpp"

namespace ringfence::view {

/// An index into a timeline's steps. Step 0 is the state at the start of the window.
using StepIndex = std::int64_t;

/// Rows of integers as text, with a comma after each cell. A cell is the second difference of its column, and
/// is empty if that is 0. This keeps a million moves small.
class DeltaEncodedTable {
 public:
  /// Returns the number of bytes added.
  std::size_t add_row(std::span<const std::int64_t> row);
  [[nodiscard]] const std::string& get_text() const { return text_; }

 private:
  struct Column {
    std::int64_t value = 0;
    std::int64_t delta = 0;
  };

  std::vector<Column> columns_;
  std::string text_;
};

/// Values that change from step to step, in thousandths: a table with a row for each change.
class Track {
 public:
  /// `step` must not decrease. A second call for one step replaces the first. Returns the bytes added.
  std::size_t set_values(StepIndex step, std::span<const double> values);
  /// Writes the pending row and returns the table's text. Call it once, last.
  [[nodiscard]] const std::string& finish_encoding();

 private:
  DeltaEncodedTable table_;
  /// The step, followed by the values.
  std::vector<std::int64_t> pending_row_;
};

/// These round `value` to a thousandth, clamped so that sums are exact in JavaScript. NaN becomes 0.
[[nodiscard]] std::int64_t to_thousandths(double value);
[[nodiscard]] transcript::Json to_rounded_json(double value);

}  // namespace ringfence::view
