#include "recorder/advance_splitter.hpp"

#include <algorithm>
#include <utility>

namespace ringfence::recorder {
namespace {

using namespace std::chrono_literals;

/// A duration up to this converts to seconds in a double and back without losing a nanosecond.
constexpr Duration max_exact_duration = 24h;
constexpr std::chrono::seconds max_integer_duration = 1'000'000'000s;
/// In jobs and events. It is far below the work limit, and bounds the buffer's memory.
constexpr std::size_t max_segment_work = 4096;

}  // namespace

AdvanceSplitter::AdvanceSplitter(OpBuffer& buffer, Kernel& kernel, bool is_stall)
    : buffer_(buffer), kernel_(kernel), is_stall_(is_stall) {
  begin_segment();
}

void AdvanceSplitter::on_job_begin() {
  const Time now = kernel_.now();
  if (segment_ == nullptr) begin_segment();
  if (buffer_.has_callbacks() || job_count_ + buffer_.get_event_count() > max_segment_work ||
      now - buffer_.replay_time > max_exact_duration)
    split_at_last_job();
  ++job_count_;
  last_instant_job_count_ = std::exchange(last_job_time_, now) == now ? last_instant_job_count_ + 1 : 1;
}

void AdvanceSplitter::split_at_now() {
  const Time now = kernel_.now();
  if (segment_ == nullptr && now == buffer_.replay_time) return;
  if (segment_ == nullptr) begin_segment();
  if (now - buffer_.replay_time > max_exact_duration) split_at_last_job();
  if (kernel_.scheduler().next_due() <= now)
    buffer_.add_callback({op::AdvanceHold{last_job_time_ == now ? last_instant_job_count_ : 0}});
  end_segment(now);
}

void AdvanceSplitter::begin_segment() {
  segment_ = &buffer_.begin_op(op::Advance{});
  job_count_ = 0;
  last_instant_job_count_ = 0;
}

void AdvanceSplitter::split_at_last_job() {
  if (job_count_ == 0 || last_job_time_ == kernel_.now()) return;
  end_segment(last_job_time_);
  begin_segment();
}

void AdvanceSplitter::end_segment(Time end) {
  if (std::exchange(is_stall_, false)) segment_->stall = true;
  // A long segment has no job before its end, so an integer number of seconds can be a separate op.
  while (end - buffer_.replay_time > max_exact_duration) {
    const auto prefix = std::min(std::chrono::floor<std::chrono::seconds>(end - buffer_.replay_time) - 1s,
                                 max_integer_duration);
    if (segment_->stall) buffer_.write_op({op::AdvanceHold{0}});
    buffer_.write_op({op::Advance{static_cast<double>(prefix.count()), segment_->stall}});
    buffer_.replay_time += prefix;
  }
  std::exchange(segment_, nullptr)->seconds = to_seconds(end - std::exchange(buffer_.replay_time, end));
}

}  // namespace ringfence::recorder
