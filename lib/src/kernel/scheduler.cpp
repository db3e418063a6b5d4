#include "ringfence/kernel/scheduler.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "scoped_flag.hpp"

namespace ringfence {

struct detail::Job {
  /// Null after the job has been cancelled or has finished.
  Scheduler* scheduler;
  Time due_time;
  Priority priority;
  std::uint64_t sequence_number;
  std::optional<Duration> period;
  std::function<void()> callback;
};

Timer& Timer::operator=(Timer&& other) noexcept {
  const Timer previous(std::exchange(job_, std::move(other.job_)));
  return *this;
}

void Timer::cancel() {
  if (active()) std::exchange(job_->scheduler, nullptr)->queue_.erase(job_);
  job_.reset();
}

void Timer::set_period(Duration period) {
  if (job_) job_->period = std::max(period, Duration(1));
}

bool Timer::active() const { return job_ && job_->scheduler != nullptr; }

bool Scheduler::JobOrder::operator()(const std::shared_ptr<detail::Job>& a,
                                     const std::shared_ptr<detail::Job>& b) const {
  return std::tie(a->due_time, a->priority, a->sequence_number) <
         std::tie(b->due_time, b->priority, b->sequence_number);
}

Scheduler::~Scheduler() {
  for (const auto& job : queue_) job->scheduler = nullptr;
}

Timer Scheduler::after(Duration delay, Priority priority, std::function<void()> callback) {
  auto job = std::make_shared<detail::Job>(detail::Job{
      this, later(clock_.now(), delay), priority, ++scheduled_count_, std::nullopt, std::move(callback)});
  queue_.insert(job);
  return Timer(std::move(job));
}

Timer Scheduler::every(Duration period, Priority priority, std::function<void()> callback) {
  Timer timer = after(period, priority, std::move(callback));
  timer.set_period(period);
  return timer;
}

Time Scheduler::next_due() const { return queue_.empty() ? never : (*queue_.begin())->due_time; }

std::size_t Scheduler::run_due_jobs(Duration duration, bool is_jump, std::size_t max_jobs) {
  if (running_) return 0;
  const detail::ScopedFlag running(running_);
  diagnostics_.notify_call_begin(call::Advance{duration, is_jump});

  const Time end_time = std::min(later(clock_.now_, duration), never - Duration(1));
  if (is_jump) clock_.now_ = end_time;
  std::size_t job_count = 0;
  for (; next_due() <= end_time && job_count < max_jobs; ++job_count) run_next_job();
  clock_.now_ = end_time;
  diagnostics_.notify_call_end();
  return job_count;
}

void Scheduler::run_next_job() {
  // The extracted node keeps the job alive while it runs, and can be reinserted without allocating.
  auto node = queue_.extract(queue_.begin());
  detail::Job& job = *node.value();
  clock_.now_ = std::max(clock_.now_, job.due_time);
  try {
    job.callback();
  } catch (...) {
    diagnostics_.report_exception("a scheduled job");
  }
  if (job.scheduler == nullptr || !job.period) {
    job.scheduler = nullptr;
    return;
  }
  job.due_time = later(clock_.now_, *job.period);
  job.sequence_number = ++scheduled_count_;
  queue_.insert(queue_.end(), std::move(node));  // The hint is usually correct.
}

}  // namespace ringfence
