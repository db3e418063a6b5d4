#include "recorder/op_buffer.hpp"

#include <utility>

namespace ringfence::recorder {

void OpBuffer::end_op() {
  if (!std::exchange(has_current_op_, false)) return;
  for (const transcript::Op& op : callbacks_) write_op(op);
  write_op(current_op_);
  for (const transcript::Event& event : events_) sink_.event(event);
  for (const std::string& message : deferred_warnings_) {
    write_op({op::Warn{message}});
    sink_.event({to_seconds(replay_time), transcript::event::Warning{message}});
  }
  callbacks_.clear();
  events_.clear();
  deferred_warnings_.clear();
  if (!delivery_counts_.empty()) delivery_counts_.clear();

  if (replay_time - last_flush_time_ < flush_period_) return;
  last_flush_time_ = replay_time;
  sink_.flush();
}

void OpBuffer::write_op(const transcript::Op& op) {
  // Moves are frequent and always valid, so skip them, except that the validator must see the first op.
  if (!op.is<op::Move>() || !has_written_op_) validator_.check(op);
  has_written_op_ = true;
  sink_.op(op);
}

std::string OpBuffer::remove_deferred_warning(std::size_t index) {
  std::string message = std::move(deferred_warnings_.at(index));
  deferred_warnings_.erase(deferred_warnings_.begin() + static_cast<std::ptrdiff_t>(index));
  return message;
}

}  // namespace ringfence::recorder
