#pragma once

#include "check/checker.hpp"

namespace ringfence::check {

/// In a file with expectations, reports the first error result that none of them matches. Such an error
/// usually means that the scenario does not set up what its author intended.
/// It must follow the checkers that set `CheckContext::is_event_expected`.
class UnexpectedErrorChecker final : public Checker {
 public:
  explicit UnexpectedErrorChecker(CheckContext& context) : context_(context) {}

  void on_event(const Event& event) override {
    if (first_error_ || context_.is_event_expected || !event.is_error_result()) return;
    first_error_ = context_.make_failed_expectation({"no error, since nothing in the file expects one here"},
                                                    describe_event(&event));
  }

  void finish() override {
    const RunResult& result = context_.result;
    const bool has_expectations = context_.cursor.has_read_event_line() ||
                                  result.expectation_count + result.unchecked_expectation_count > 0;
    if (first_error_ && has_expectations && context_.is_complete && !context_.has_event_line_mismatch)
      context_.add_finding(std::move(*first_error_));
  }

 private:
  CheckContext& context_;
  std::optional<Finding> first_error_;
};

}  // namespace ringfence::check
