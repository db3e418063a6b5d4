#pragma once

// Sample scenarios, stub targets and shorthands for the tests of check/ and the layers above it.

#include <csignal>

#include "check/checker_sets.hpp"
#include "parse_ops.hpp"
#include "targets/library_target.hpp"
#include "test_support.hpp"

namespace ringfence::test {

using check::Finding;
using check::Rule;
using check::RunResult;
using testing::ElementsAre;
using transcript::Op;
using transcript::Ops;
using Cause = check::Inconclusive::Cause;

/// Three ops that spawn a hazard on player 7, who enters it at the first sweep.
inline const std::string hazard_setup = R"({"op":"hazard.define","id":1,"outer":5}
{"op":"join","player":7,"position":[0,0,0]}
{"op":"hazard.spawn","id":1,"anchor":[0,0,0]}
)";
/// Five ops without expectations. Their events are a Packet, which is ignored, and the next two lines.
inline const std::string entry_scenario = "{\"op\":\"config\",\"ignore\":[\"Packet\"]}\n" + hazard_setup +
                                          "{\"op\":\"advance\",\"seconds\":0.25}\n";
inline const std::string spawned_line = "{\"event\":\"Hazard.Spawned\"}\n";
inline const std::string entered_line =
    "{\"t\":0.125,\"event\":\"Hazard.Entered\",\"serial\":1,\"player\":7}\n";
/// One op, whose result is true.
inline const std::string band_query =
    "{\"op\":\"hazard.inBand\",\"point\":[0,0,0],\"anchor\":[0,0,0],\"inner\":0,\"outer\":1,\"height\":1}\n";

/// Returns `entry_scenario` with `line`, which ends in a newline, inserted as line 5.
inline std::string insert_before_advance(const std::string& line) {
  return std::string(entry_scenario).insert(entry_scenario.rfind('{'), line);
}
/// `entry_scenario` with its event lines, which are lines 5 and 7.
inline const std::string entry_transcript = insert_before_advance(spawned_line) + entered_line;

inline std::vector<transcript::Record> parse_records(const std::string& text) {
  std::istringstream in(text);
  return read_all(*transcript::make_reader(in, "input"));
}

/// Runs the transcript `text`, whose name is "input".
inline RunResult run_jsonl(const std::string& text, check::Target& target, const check::RunOptions& options) {
  std::istringstream in(text);
  return run_transcript(*transcript::make_reader(in, "input"), target, options);
}
inline RunResult run_jsonl(const std::string& text, check::Target& target) {
  return run_jsonl(text, target, {get_default_checkers(target.get_origin())});
}
/// Runs on the library.
inline RunResult run_jsonl(const std::string& text, const check::RunOptions& options = {
                                                        get_default_checkers(check::EventOrigin::library)}) {
  targets::LibraryTarget library;
  return run_jsonl(text, library, options);
}

/// Returns "passed", "inconclusive", or the check id and the line of the first finding: "H18 at 3".
inline std::string format_verdict(const RunResult& result) {
  if (result.inconclusive) return "inconclusive";
  if (result.findings.empty()) return "passed";
  return result.findings.front().check_id + " at " + std::to_string(result.findings.front().line);
}

/// Returns `format_verdict` with the expectation counts: "passed, 1 checked, 0 unchecked".
inline std::string format_verdict_and_counts(const RunResult& result) {
  return format_verdict(result) + ", " + std::to_string(result.expectation_count) + " checked, " +
         std::to_string(result.unchecked_expectation_count) + " unchecked";
}

inline std::optional<Cause> get_cause(const RunResult& result) {
  return result.inconclusive ? std::optional(result.inconclusive->cause) : std::nullopt;
}

/// A base for in-process targets that script their own events and findings.
class StubTarget : public check::Target {
 public:
  [[nodiscard]] check::EventOrigin get_origin() const override { return check::EventOrigin::library; }
  void reset(check::CheckContext& run_context, transcript::EventSink& event_sink,
             const check::TargetOptions& /*options*/) override {
    context = &run_context;
    events = &event_sink;
  }

  check::CheckContext* context = nullptr;
  transcript::EventSink* events = nullptr;
};

/// The library, except that the process dies on the op `fatal_op_name`.
class CrashingTarget final : public check::Target {
 public:
  explicit CrashingTarget(std::string_view fatal_op_name) : fatal_op_name_(fatal_op_name) {}

  [[nodiscard]] check::EventOrigin get_origin() const override { return library_.get_origin(); }
  void reset(check::CheckContext& context, transcript::EventSink& events,
             const check::TargetOptions& options) override {
    library_.reset(context, events, options);
  }
  bool execute_op(const Op& op) override {
    if (op.name() == fatal_op_name_) std::raise(SIGKILL);
    return library_.execute_op(op);
  }
  void finish() override { library_.finish(); }

 private:
  std::string fatal_op_name_;
  targets::LibraryTarget library_;
};

}  // namespace ringfence::test
