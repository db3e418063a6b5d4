#pragma once

#include "check/checker.hpp"
#include "check/target.hpp"

namespace ringfence::check {

struct RunOptions {
  /// Called in this order for each op and event. checker_sets.hpp has the lists that the commands use.
  CheckerList checkers{};
  /// Each receives the ops and the target's events, and is finished unless the run is inconclusive.
  std::vector<transcript::Sink*> sinks{};
  TargetOptions target{};
  /// Ends the run after the first op that has a finding.
  bool stop_at_first_finding = false;
};

/// Executes the ops of `source` on `target`, and checks the events. This is the only loop that produces
/// findings. Throws `FatalError` if `source` is invalid or `target` cannot start.
[[nodiscard]] RunResult run_transcript(transcript::Source& source, Target& target, const RunOptions& options);

}  // namespace ringfence::check
