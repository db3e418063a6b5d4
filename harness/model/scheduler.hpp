#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <tuple>

#include "model/prediction_writer.hpp"

namespace ringfence::model {

enum class Priority : std::uint8_t { high, normal, low };

using JobId = std::uint64_t;
inline constexpr JobId no_job = 0;

/// Advances the clock and runs the jobs that become due (K2).
class Scheduler {
 public:
  /// Runs the job and returns the delay until its next run, or `never`.
  using Callback = std::function<Nanos()>;

  Scheduler(PredictionWriter& writer, Nanos& now) : writer_(writer), now_(now) {}

  JobId schedule(Nanos delay, Priority priority, Callback callback) {
    const JobId id = ++last_id_;
    enqueue(delay, {id, priority, std::move(callback)});
    return id;
  }

  /// Sets `id` to `no_job`. A job may be cancelled while it runs, or after it has finished.
  void cancel(JobId& id) {
    if (const auto entry = key_by_id_.extract(std::exchange(id, no_job))) queue_.erase(entry.mapped());
  }

  /// Advances the clock by `duration`. With `stall` it jumps to the end before any job runs. At most
  /// `max_jobs_at_end` jobs run with the clock at the end; the rest stay queued.
  void advance(Nanos duration, bool stall, std::int64_t max_jobs_at_end) {
    const Nanos end = std::min(add_saturating(now_, duration), never - 1);
    if (stall) now_ = end;
    while (get_next_due_time() <= end) {
      if (std::max(now_, get_next_due_time()) == end && max_jobs_at_end-- == 0) break;
      run_next_job();
    }
    now_ = end;
  }

 private:
  /// Due time, priority and sequence number.
  using QueueKey = std::tuple<Nanos, Priority, std::uint64_t>;

  struct Job {
    JobId id;
    Priority priority;
    Callback callback;
  };

  [[nodiscard]] Nanos get_next_due_time() const {
    return queue_.empty() ? never : std::get<0>(queue_.begin()->first);
  }

  void enqueue(Nanos delay, Job job) {
    const QueueKey key{add_saturating(now_, delay), job.priority, ++sequence_number_};
    key_by_id_[job.id] = key;
    queue_.emplace(key, std::move(job));
  }

  void run_next_job() {
    const Nanos due_time = get_next_due_time();
    Job job = std::move(queue_.extract(queue_.begin()).mapped());
    if (due_time < now_ || due_time == get_next_due_time()) writer_.count_rule(Rule::K2);
    now_ = std::max(now_, due_time);

    const Nanos delay = job.callback();
    if (delay == never) key_by_id_.erase(job.id);
    if (key_by_id_.contains(job.id)) enqueue(delay, std::move(job));
  }

  PredictionWriter& writer_;
  Nanos& now_;
  std::map<QueueKey, Job> queue_;
  std::map<JobId, QueueKey> key_by_id_;
  JobId last_id_ = no_job;
  std::uint64_t sequence_number_ = 0;
};

}  // namespace ringfence::model
