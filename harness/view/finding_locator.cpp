#include "view/finding_locator.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/result_format.hpp"
#include "transcript/match.hpp"
#include "view/explanations.hpp"

namespace ringfence::view {
namespace {

bool is_matching_event(const EventFields& expected, PlayerId player, const Lane& lane) {
  if (expected.player.value_or(player) != player) return false;
  if (!expected.is_hazard_event)
    return lane.kind == Lane::Kind::zone && expected.zone.value_or(lane.name) == lane.name;
  return lane.hazard_state != nullptr &&
         (!expected.serial || std::cmp_equal(*expected.serial, lane.hazard_state->hazard.serial()));
}

}  // namespace

FindingLocator::FindingLocator(const std::vector<check::Finding>& findings, TimelineData& timeline,
                               const StateTracker& tracker, const StepExplanation& query)
    : timeline_(timeline), tracker_(tracker), query_(query) {
  for (const check::Finding& finding : findings) {
    PendingFinding& pending =
        pending_findings_.emplace_back(PendingFinding{&finding, pending_findings_.size()});
    const std::optional<transcript::Event>& missing_event = finding.expected.event;
    if (finding.kind == check::Finding::Kind::rule_violation || !missing_event ||
        EventFields(*missing_event).transition == EventFields::Transition::none)
      continue;
    pending.candidate_step.player = pending.expected_event.emplace(*missing_event).player;
    pending.candidate_step.explanation.text =
        pending.expected_event->is_hazard_event
            ? "No sweep tested a matching player and hazard in that interval."
            : "No poll tested a matching player and zone in that interval.";
  }
}

void FindingLocator::end_op() {
  for (PendingFinding& pending : pending_findings_) {
    if (is_due(pending)) add_finding_step(pending, pending.candidate_step);
  }
}

bool FindingLocator::has_finding_in_current_op() const {
  return std::ranges::any_of(pending_findings_, [&](const PendingFinding& pending) {
    return pending.finding->op_line == tracker_.get_line();
  });
}

bool FindingLocator::is_due(const PendingFinding& pending) const {
  return !pending.is_located && pending.finding->op_line <= tracker_.get_line();
}

void FindingLocator::on_event(const transcript::Event& event, const Step& step) {
  for (PendingFinding& pending : pending_findings_) {
    if (!is_due(pending)) continue;
    const check::Finding& finding = *pending.finding;
    const auto is_this_event = [&](const check::Outcome& outcome) {
      constexpr auto same_bits = transcript::Precision::same_bits;
      return outcome.event && matches(*outcome.event, event, same_bits) &&
             matches(event, *outcome.event, same_bits);
    };
    const bool is_on_finding_line = step.line == finding.line && finding.line != finding.op_line;
    if (is_on_finding_line || is_this_event(finding.actual) || is_this_event(finding.expected))
      add_finding_step(pending, step);
  }
}

void FindingLocator::on_test(Lane& lane, PlayerId player, const TestInput& test) {
  for (PendingFinding& pending : pending_findings_) {
    const std::optional<EventFields>& expected = pending.expected_event;
    const bool has_started = std::min(pending.finding->line, pending.finding->op_line) <= tracker_.get_line();
    if (!expected || pending.is_located || !has_started || !is_matching_event(*expected, player, lane))
      continue;
    const bool is_entry = expected->transition == EventFields::Transition::entry;
    const double distance = compute_distance(test);
    if (is_entry && pending.min_distance && distance >= *pending.min_distance) continue;
    pending.min_distance = distance;
    const std::string prefix =
        fmt::format("The {} {} was at {} s. ", is_entry ? "nearest" : "last",
                    expected->is_hazard_event ? "sweep" : "poll", to_seconds(tracker_.get_time()));
    pending.candidate_step = {Step::Kind::finding, {}, 0, player, &lane, "", explain_test(test, prefix)};
  }
}

void FindingLocator::add_finding_step(PendingFinding& pending, Step step) {
  step.kind = Step::Kind::finding;
  step.time = std::max(step.time, tracker_.get_time());
  step.line = pending.finding->line;
  step.text = report::format_title(*pending.finding);
  if (step.explanation.text.empty()) step.explanation = query_;
  pending.is_located = true;
  timeline_.add_step(step, pending.index);
}

}  // namespace ringfence::view
