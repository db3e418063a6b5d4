#include "check/runner.hpp"

#include "run_helpers.hpp"

namespace ringfence::test {
namespace {

/// Appends each call to `calls`, and reports each Hazard.Entered.
class CallLogChecker final : public check::Checker {
 public:
  CallLogChecker(check::CheckContext& context, std::vector<std::string>& calls)
      : context_(context), calls_(calls) {}

  void begin_op(const Op& op) override { calls_.push_back("begin " + std::string(op.name())); }
  void on_event(const transcript::Event& event) override {
    calls_.emplace_back(event.name());
    if (event.get<transcript::event::HazardEntered>() != nullptr)
      context_.add_finding(
          context_.make_finding(Finding::Kind::rule_violation, "custom", {}, check::describe_event(&event)));
  }
  void end_op(const Op& /*op*/) override { calls_.emplace_back("end"); }
  void finish() override { calls_.emplace_back(context_.is_complete ? "complete" : "incomplete"); }

 private:
  check::CheckContext& context_;
  std::vector<std::string>& calls_;
};

/// Emits a Warning for each op, and fails to complete a `join`.
class WarningTarget final : public StubTarget {
  bool execute_op(const Op& op) override {
    events->event({0, transcript::event::Warning{}});
    if (op.name() != "join") return true;
    context->add_finding(context->make_finding(Finding::Kind::fault, "crash", {}, {}));
    return false;
  }
};

class Runner : public testing::Test {
 protected:
  std::vector<std::string> calls;
  check::RunOptions options{{check::make_checker<CallLogChecker>(std::ref(calls))}};
};

TEST_F(Runner, CallsACustomCheckerInOrderAndLocatesItsFinding) {
  const RunResult result = run_jsonl(hazard_setup + R"({"op":"advance","seconds":1})", options);
  EXPECT_THAT(calls,
              ElementsAre("begin hazard.define", "end", "begin join", "end", "begin hazard.spawn", "Packet",
                          "Hazard.Spawned", "end", "begin advance", "Hazard.Entered", "end", "complete"));
  ASSERT_EQ(format_verdict(result), "custom at 4");
  EXPECT_EQ(result.get_status(), RunResult::Status::failed);
  EXPECT_EQ(result.findings.front().time, 0.125);
  EXPECT_EQ(result.findings.front().preceding_events.size(), 2U);
}

TEST_F(Runner, EndsTheRunAtAnOpThatACustomTargetFailsToComplete) {
  WarningTarget target;
  EXPECT_EQ(format_verdict(run_jsonl(hazard_setup, target, options)), "crash at 2");
  EXPECT_THAT(calls,
              ElementsAre("begin hazard.define", "Warning", "end", "begin join", "Warning", "incomplete"));
}

TEST_F(Runner, StopsAtTheFirstFindingOnlyIfAsked) {
  EXPECT_EQ(run_jsonl(entry_scenario + band_query, options).op_count, 6U);
  options.stop_at_first_finding = true;
  EXPECT_EQ(run_jsonl(entry_scenario + band_query, options).op_count, 5U);
}

TEST_F(Runner, ATruncatedTraceIsInconclusiveAndKeepsItsFindings) {
  const std::string trace = convert_encoding(entry_scenario, transcript::Encoding::trace);
  const RunResult result = run_jsonl(trace.substr(0, trace.size() - 1), options);
  EXPECT_EQ(get_cause(result), Cause::truncated_input);
  EXPECT_EQ(result.get_status(), RunResult::Status::inconclusive);
  EXPECT_EQ(result.findings.size(), 1U);
  EXPECT_THROW(std::ignore = require_conclusive(result), support::FatalError);
}

TEST_F(Runner, AnOpOverTheWorkLimitIsInconclusiveAtItsFileAndLine) {
  const RunResult result =
      run_jsonl(entry_scenario + R"({"op":"advance","seconds":1e9})", {.target = {.max_work = 100}});
  ASSERT_EQ(get_cause(result), Cause::limit_exceeded);
  EXPECT_THAT(result.inconclusive->message, testing::StartsWith("input:6: "));
}

TEST_F(Runner, AFileWithoutOpsIsInconclusive) {
  EXPECT_EQ(get_cause(run_jsonl("// a comment\n")), Cause::nothing_to_check);
}

TEST_F(Runner, ThrowsForInvalidInputEvenAfterAFinding) {
  EXPECT_THROW(run_jsonl(entry_scenario + band_query + R"({"op":"oops"})", options), support::InputError);
}

}  // namespace
}  // namespace ringfence::test
