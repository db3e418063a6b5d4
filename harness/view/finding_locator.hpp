#pragma once

#include "check/run_result.hpp"
#include "view/event_fields.hpp"
#include "view/state_tracker.hpp"

namespace ringfence::view {

/// Assigns each finding a step: directly after the event that it concerns, or else at the end of its op.
/// A missing entry is explained by the closest containment test, and a missing exit by the last one.
class FindingLocator {
 public:
  /// `query` is the explanation of the current op, for a finding that has no other.
  FindingLocator(const std::vector<check::Finding>& findings, TimelineData& timeline,
                 const StateTracker& tracker, const StepExplanation& query);

  void end_op();
  [[nodiscard]] bool has_finding_in_current_op() const;

  /// Call after adding `step`, the step of `event`.
  void on_event(const transcript::Event& event, const Step& step);
  /// Retains `test` for each finding that expects an event of `player` in `lane` and has no better test.
  void on_test(Lane& lane, PlayerId player, const TestInput& test);

 private:
  struct PendingFinding {
    const check::Finding* finding;
    std::size_t index;
    std::optional<EventFields> expected_event{};
    std::optional<double> min_distance{};
    Step candidate_step{Step::Kind::finding, {}};
    bool is_located = false;
  };

  [[nodiscard]] bool is_due(const PendingFinding& pending) const;
  void add_finding_step(PendingFinding& pending, Step step);

  TimelineData& timeline_;
  const StateTracker& tracker_;
  const StepExplanation& query_;
  std::vector<PendingFinding> pending_findings_;
};

}  // namespace ringfence::view
