#pragma once

#include <deque>

#include "transcript/stream.hpp"

namespace ringfence::check {

/// Reads a transcript op by op. The event lines under the current op are read on demand.
/// Reading throws `FatalError` for invalid input. A truncated trace counts as ending where it is cut.
class Cursor {
 public:
  /// `source` must outlive the cursor.
  explicit Cursor(transcript::Source& source) : source_(source) { advance(); }

  /// Returns the next op, after skipping any unread event lines, or null at the end.
  /// The record is valid until the next call.
  const transcript::Record* read_op() {
    while (peek_event() != nullptr) advance();
    if (next_ == nullptr) return nullptr;
    const transcript::Record* op = next_;
    slot_index_ = 1 - slot_index_;
    advance();
    return op;
  }

  /// Returns the next event line of the current op, or null if there is none left.
  [[nodiscard]] const transcript::Record* peek_event() const {
    return next_ != nullptr && next_->event() != nullptr ? next_ : nullptr;
  }
  /// Consumes the line that `peek_event` returned.
  void skip_event() { advance(); }

  /// Returns the unread record at `distance` (0 is the next), or null past the end. It is valid until the
  /// cursor moves.
  const transcript::Record* peek(std::size_t distance) {
    if (distance == 0) return next_;
    for (transcript::Record record; lookahead_.size() < distance && read_source(record); record = {})
      lookahead_.push_back(std::move(record));
    return distance <= lookahead_.size() ? &lookahead_[distance - 1] : nullptr;
  }

  [[nodiscard]] bool is_at_end() const { return next_ == nullptr; }
  [[nodiscard]] bool has_read_event_line() const { return has_read_event_line_; }
  /// Returns the reader's message if the cursor has reached the point where the trace is cut, otherwise null.
  [[nodiscard]] const std::string* get_truncation() const {
    return is_at_end() && truncation_ ? &*truncation_ : nullptr;
  }

 private:
  void advance() {
    transcript::Record& slot = slots_.at(slot_index_);
    next_ = &slot;
    if (!lookahead_.empty()) {
      slot = std::move(lookahead_.front());
      lookahead_.pop_front();
    } else if (!read_source(slot)) {
      next_ = nullptr;
    }
    if (peek_event() != nullptr) has_read_event_line_ = true;
  }

  bool read_source(transcript::Record& record) try {
    is_source_exhausted_ = is_source_exhausted_ || !source_.read(record);
    return !is_source_exhausted_;
  } catch (const support::TruncatedTraceError& error) {
    truncation_ = error.what();
    is_source_exhausted_ = true;
    return false;
  }

  transcript::Source& source_;
  /// The current op and the record after it, alternately. Reusing them saves allocations.
  std::array<transcript::Record, 2> slots_;
  std::size_t slot_index_ = 0;
  const transcript::Record* next_ = nullptr;
  std::deque<transcript::Record> lookahead_;
  bool is_source_exhausted_ = false;
  bool has_read_event_line_ = false;
  std::optional<std::string> truncation_;
};

}  // namespace ringfence::check
