#pragma once

#include <memory>

#include "support/errors.hpp"
#include "transcript/stream.hpp"

namespace ringfence::world {

class WorldObserver;

/// The default limit on the work of one top-level op. Each job, nested op and event is one unit of work.
inline constexpr std::uint64_t work_limit = 10'000'000;

/// One top-level op caused more than `max_work` units of work.
class WorkLimitError : public support::InvalidRecordError {
 public:
  explicit WorkLimitError(std::uint64_t max_work)
      : InvalidRecordError("this op causes more than " +
                           (max_work == work_limit ? "10 million" : std::to_string(max_work)) +
                           " jobs, nested ops and events; split it") {}
};

/// Executes ops on the library under a virtual clock, and emits the events that they cause.
class World {
 public:
  /// `events` and `observer`, which may be null, must outlive the world. `max_work` is the work limit.
  explicit World(transcript::EventSink& events, std::uint64_t max_work = work_limit,
                 WorldObserver* observer = nullptr);
  ~World();

  /// Executes the well-formed top-level `op`. Throws `WorkLimitError`, or rethrows an exception from
  /// `events`. The world is unusable after either.
  void apply(const transcript::Op& op);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace ringfence::world
