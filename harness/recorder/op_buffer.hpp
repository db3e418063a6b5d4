#pragma once

#include <map>

#include "ringfence/kernel/clock.hpp"
#include "transcript/recorded_callbacks.hpp"
#include "transcript/validator.hpp"

namespace ringfence::recorder {

namespace op = transcript::op;

/// Buffers the current top-level op until it ends, because its recorded callbacks are written before it.
/// Writing throws `InvalidRecordError` for an op that could not be read back.
class OpBuffer {
 public:
  /// Flushes `sink` after an op if `flush_period` of game time has passed since the last flush.
  OpBuffer(transcript::Sink& sink, Duration flush_period) : sink_(sink), flush_period_(flush_period) {}

  /// Ends the current op and buffers `op`. The returned reference is valid until the next `begin_op`.
  template <class T>
  T& begin_op(T op) {
    end_op();
    has_current_op_ = true;
    return current_op_.body.emplace<T>(std::move(op));
  }
  /// Writes the callbacks, the current op, its events and the deferred warnings, if there is a current op.
  void end_op();
  /// Writes `op` immediately, and therefore before the current op and its callbacks.
  void write_op(const transcript::Op& op);

  /// Adds a `when`, `hazard.radii` or `advance.hold` op to the current op.
  void add_callback(transcript::Op op) { callbacks_.push_back(std::move(op)); }
  void add_event(Time now, transcript::Event::Body body) {
    events_.push_back({to_seconds(now), std::move(body)});
  }
  /// Adds a `warn` op after the current op, for a warning whose exact position no op can express.
  void defer_warning(std::string message) { deferred_warnings_.push_back(std::move(message)); }
  /// Removes and returns the deferred warning at `index`.
  [[nodiscard]] std::string remove_deferred_warning(std::size_t index);
  /// Counts one delivery that matches `when`, and returns the number of previous matches in the current op.
  [[nodiscard]] std::int64_t count_delivery(const op::When& when) {
    return delivery_counts_[{when.event, when.hazard, when.player_filter, when.name}]++;
  }

  [[nodiscard]] bool has_any_op() const { return has_written_op_ || has_current_op_; }
  [[nodiscard]] bool has_callbacks() const { return !callbacks_.empty(); }
  [[nodiscard]] std::size_t get_event_count() const { return events_.size(); }
  [[nodiscard]] std::size_t get_deferred_warning_count() const { return deferred_warnings_.size(); }

  /// The clock of a replay after the ops so far. `AdvanceSplitter` updates it.
  Time replay_time{};

 private:
  transcript::Sink& sink_;
  transcript::Validator validator_;
  Duration flush_period_;
  Time last_flush_time_{};
  bool has_written_op_ = false;

  bool has_current_op_ = false;
  transcript::Op current_op_;
  transcript::Ops callbacks_;
  std::vector<transcript::Event> events_;
  std::vector<std::string> deferred_warnings_;
  std::map<transcript::RecordedCallbacks::Pattern, std::int64_t> delivery_counts_;
};

}  // namespace ringfence::recorder
