#pragma once

#include <cstddef>

#include "support/errors.hpp"

namespace ringfence::transcript {

// The limits of docs/reference/transcripts.md. They apply to both encodings.
inline constexpr std::size_t max_line_size = std::size_t{16} << 20;
inline constexpr std::size_t max_value_count = 2'000'000;
inline constexpr std::size_t max_depth = 64;
inline constexpr double max_total_seconds = 9e9;

/// Limits the size and the nesting depth of one record while it is read.
class RecordSizeLimiter {
 public:
  /// Counts `value_count` more values at `depth`. Throws `InvalidRecordError` beyond either limit.
  void add_values(std::size_t value_count, std::size_t depth) {
    if (depth > max_depth) throw support::InvalidRecordError("nested more than 64 levels deep");
    if (value_count > remaining_count_)
      throw support::InvalidRecordError("more than 2 million values in one record");
    remaining_count_ -= value_count;
  }

 private:
  std::size_t remaining_count_ = max_value_count;
};

}  // namespace ringfence::transcript
