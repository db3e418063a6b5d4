#pragma once

#include "ringfence/detail/diagnostics.hpp"
#include "ringfence/kernel/bus.hpp"
#include "ringfence/kernel/clock.hpp"
#include "ringfence/kernel/roster.hpp"
#include "ringfence/kernel/scheduler.hpp"

namespace ringfence {

/// The clock, roster, bus and scheduler of one world. The game owns the kernel, supplies it with time and
/// positions, and passes it to each system that it constructs. The kernel must outlive those systems. Only
/// one thread at a time may use a kernel and its systems.
class Kernel {
 public:
  /// `warn` receives a message for each exception from a handler, job, curve or hook; it may be null.
  /// `observer` is optional, is not owned, and must outlive the kernel.
  explicit Kernel(WarningHandler warn, Observer* observer = nullptr);

  /// Advances the clock by `duration`, stopping at each job's due time to run the job. A negative `duration`
  /// counts as 0. Returns the number of jobs that ran. If called from a job, it does nothing and returns 0.
  std::size_t advance(Duration duration);
  /// Like `advance`, for recovering from a stall: the clock advances first, then each overdue job runs once
  /// (K2). Jobs beyond the first `max_jobs` wait for the next call, which spreads a backlog over several
  /// frames.
  std::size_t jump(Duration duration, std::size_t max_jobs = SIZE_MAX);

  /// Returns the current game time, which starts at 0.
  [[nodiscard]] Time now() const { return clock_.now(); }
  /// Returns the event bus.
  [[nodiscard]] Bus& bus() { return bus_; }
  /// Returns the job scheduler.
  [[nodiscard]] Scheduler& scheduler() { return scheduler_; }
  /// Returns the registry of players and entities.
  [[nodiscard]] Roster& roster() { return roster_; }
  [[nodiscard]] const Roster& roster() const { return roster_; }

 private:
  friend struct detail::KernelAccess;

  detail::Diagnostics diagnostics_;
  Clock clock_;
  Bus bus_;
  Scheduler scheduler_;
  Roster roster_;
  std::uint64_t spawn_count_ = 0;
};

}  // namespace ringfence
