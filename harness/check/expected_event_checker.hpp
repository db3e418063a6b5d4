#pragma once

#include <map>

#include "check/checker.hpp"
#include "transcript/match.hpp"

namespace ringfence::check {

/// Compares a run's events with the event lines of its file, up to the first difference.
class ExpectedEventChecker final : public Checker {
 public:
  /// A `precision` of `same_bits` means a replay. A replay needs event lines, and also compares an ignored
  /// family if the file has lines of it.
  ExpectedEventChecker(CheckContext& context, transcript::Precision precision)
      : context_(context), cursor_(context.cursor), precision_(precision) {
    report_remaining_lines();  // Nothing can match a line that precedes the first op.
  }

  void on_event(const Event& event) override { context_.is_event_expected |= match_event(event); }
  void end_op(const Op& /*op*/) override {
    if (cursor_.peek_event() != nullptr) report_remaining_lines();
  }

  void finish() override {
    if (!is_replay() || cursor_.has_read_event_line()) return;
    context_.mark_inconclusive(
        Inconclusive::Cause::nothing_to_check,
        "the file has no recorded events to compare; record them with `ringfence run FILE -o OUT`");
  }

 private:
  /// An event without a line is a finding only in a file that has lines for its group, and the first such
  /// line may come later.
  struct EventGroup {
    bool has_lines = false;
    std::optional<Finding> first_unmatched{};
  };

  [[nodiscard]] bool is_replay() const { return precision_ == transcript::Precision::same_bits; }
  [[nodiscard]] bool is_ignored(const Event& event) const {
    return context_.ignored_families.contains(event.family());
  }

  bool match_event(const Event& event) {
    if (is_ignored(event) && !is_replay()) return event.is_error_result() && match_ignored_error(event);
    const transcript::Record* line = peek_compared_line();
    if (context_.has_event_line_mismatch || cursor_.get_truncation() != nullptr) return true;
    if (line != nullptr && matches(*line->event(), event, precision_)) {
      ++context_.result.expectation_count;
      cursor_.skip_event();
      return true;
    }
    EventGroup& group = get_group(event);
    if (group.has_lines) {
      report_mismatch(make_mismatch(line, &event));
    } else if (!group.first_unmatched) {
      group.first_unmatched = make_mismatch(line, &event);
    }
    return false;
  }

  bool match_ignored_error(const Event& error) {
    for (const transcript::Record* line = peek_line(); line != nullptr && is_ignored(*line->event());
         line = peek_line()) {
      const bool is_match = line->event()->is_error_result() && matches(*line->event(), error, precision_);
      cursor_.skip_event();
      if (!is_match) continue;
      ++context_.result.expectation_count;
      return true;
    }
    return false;
  }

  void report_remaining_lines() {
    while (const transcript::Record* line = peek_compared_line()) {
      if (!context_.has_event_line_mismatch) report_mismatch(make_mismatch(line, nullptr));
      cursor_.skip_event();
    }
  }

  const transcript::Record* peek_line() {
    const transcript::Record* line = cursor_.peek_event();
    if (line == nullptr) return nullptr;
    for (EventGroup* group : {&compared_group_, &get_group(*line->event())}) {
      group->has_lines = true;
      if (group->first_unmatched && !context_.has_event_line_mismatch)
        report_mismatch(*group->first_unmatched);
    }
    return line;
  }

  const transcript::Record* peek_compared_line() {
    const transcript::Record* line = peek_line();
    for (; line != nullptr && !is_replay() && is_ignored(*line->event()); line = peek_line())
      cursor_.skip_event();
    return line;
  }

  EventGroup& get_group(const Event& event) {
    return is_ignored(event) ? ignored_groups_[event.family()] : compared_group_;
  }

  [[nodiscard]] Finding make_mismatch(const transcript::Record* line, const Event* event) const {
    constexpr std::string_view no_event = "no further event from this op";
    Finding finding = context_.make_failed_expectation(
        describe_event(line != nullptr ? line->event() : nullptr, no_event), describe_event(event, no_event));
    if (is_replay()) finding.kind = Finding::Kind::divergence;
    if (line != nullptr) finding.line = line->line;
    return finding;
  }

  void report_mismatch(Finding finding) {
    context_.has_event_line_mismatch = true;
    context_.add_finding(std::move(finding));
  }

  CheckContext& context_;
  Cursor& cursor_;
  transcript::Precision precision_;
  /// All families that are not ignored form one group, and each ignored family its own.
  EventGroup compared_group_;
  std::map<transcript::Family, EventGroup> ignored_groups_;
};

}  // namespace ringfence::check
