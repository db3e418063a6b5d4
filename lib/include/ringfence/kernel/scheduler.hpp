#pragma once

#include <functional>
#include <memory>
#include <set>

#include "ringfence/detail/diagnostics.hpp"
#include "ringfence/kernel/clock.hpp"

namespace ringfence {

/// Orders jobs that are due at the same instant: `high` runs first (K2).
enum class Priority : std::uint8_t { high, normal, low };

namespace detail {
struct Job;
}

/// Owns a scheduled job, and cancels it on destruction. It may outlive the scheduler, and its job may destroy
/// it.
class [[nodiscard]] Timer {
 public:
  /// Constructs an inactive timer.
  Timer() = default;
  Timer(Timer&&) noexcept = default;
  /// Cancels the current job and takes ownership of the job of `other`.
  Timer& operator=(Timer&& other) noexcept;
  ~Timer() { cancel(); }

  /// Cancels the job. Does nothing if the timer is inactive. Safe to call from the job.
  void cancel();
  /// Makes the job repeat every `period`, which is raised to at least 1 ns. The pending due time is
  /// unchanged: the period applies from the end of the current or next run.
  void set_period(Duration period);
  /// Returns true if the job is scheduled or running, and has not been cancelled.
  [[nodiscard]] bool active() const;

 private:
  friend class Scheduler;
  explicit Timer(std::shared_ptr<detail::Job> job) : job_(std::move(job)) {}

  std::shared_ptr<detail::Job> job_;
};

/// Runs jobs on the game clock, ordered by due time, then priority, then order of scheduling (K2). An
/// exception from a job becomes a warning, and does not change the job's schedule.
class Scheduler {
 public:
  /// Internal. Use `Kernel::scheduler`.
  Scheduler(Clock& clock, const detail::Diagnostics& diagnostics)
      : clock_(clock), diagnostics_(diagnostics) {}
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  ~Scheduler();

  /// Schedules `callback` to run once, `delay` from now, unless the returned timer is destroyed first. A
  /// negative `delay` counts as 0. `priority` orders it among the jobs that are due at the same instant.
  Timer after(Duration delay, Priority priority, std::function<void()> callback);
  /// Like `after`, but runs `callback` every `period`, starting one `period` from now. The interval between
  /// runs is at least 1 ns.
  Timer every(Duration period, Priority priority, std::function<void()> callback);

  /// Returns the earliest due time, or `never` if no job is scheduled. A server can sleep until then.
  [[nodiscard]] Time next_due() const;

 private:
  friend class Kernel;
  friend class Timer;

  struct JobOrder {
    bool operator()(const std::shared_ptr<detail::Job>& a, const std::shared_ptr<detail::Job>& b) const;
  };

  std::size_t run_due_jobs(Duration duration, bool is_jump, std::size_t max_jobs);
  void run_next_job();

  Clock& clock_;
  const detail::Diagnostics& diagnostics_;
  std::set<std::shared_ptr<detail::Job>, JobOrder> queue_;
  std::uint64_t scheduled_count_ = 0;
  bool running_ = false;
};

}  // namespace ringfence
