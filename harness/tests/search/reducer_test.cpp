#include "search/reducer.hpp"

#include "check/subject_response.hpp"
#include "run_helpers.hpp"

namespace ringfence::test {
namespace {

/// Throws if `ops` passes on the library.
search::Counterexample reduce_on_library(const Ops& ops) {
  targets::LibraryTarget library;
  return search::Reducer(library).reduce(ops).value();
}

TEST(Reducer, ShrinksAFailedForbidToAFewOpsWithSingleDigitNumbers) {
  Ops original =
      parse_jsonl_ops(read_file(source_directory / "corpus/stories/fire-ring-over-a-lossy-link.jsonl"));
  std::erase_if(original, std::mem_fn(&Op::is_assertion));
  original.insert(original.begin(),
                  parse_jsonl_ops(R"({"op":"forbid","match":{"event":"Effect.Tick","player":3}})").front());
  const Ops ops = reduce_on_library(original).ops;
  const std::string text = to_jsonl(ops);
  EXPECT_EQ(ops.size(), 7U) << text;
  EXPECT_THAT(text, Not(testing::ContainsRegex("[0-9]\\.?[0-9]")));
  EXPECT_EQ(run_jsonl(text).findings.at(0).check_id, "unwanted Effect.Tick");
}

TEST(Reducer, KeepsTheSpawnsThatSetTheSweepPhaseForAFailedExpect) {
  const std::string text =
      to_jsonl(reduce_on_library(parse_jsonl_ops(R"({"op":"hazard.define","id":1,"outer":5}
{"op":"join","player":7,"position":[100,0,0]}
{"op":"hazard.spawn","id":1,"anchor":[50,0,0],"as":"a"}
{"op":"hazard.spawn","id":1,"anchor":[60,0,0],"as":"b"}
{"op":"advance","seconds":0.05}
{"op":"hazard.stop","hazard":"b"}
{"op":"hazard.spawn","id":1,"anchor":[70,0,0]}
{"op":"hazard.stop","hazard":"a"}
{"op":"advance","seconds":0.05}
{"op":"hazard.spawn","id":1,"anchor":[0,0,0],"as":"a"}
{"op":"hazard.spawn","id":1,"anchor":[80,0,0],"as":"a"}
{"op":"hazard.stop","hazard":"a"}
{"op":"expect","match":{"event":"Hazard.Entered","serial":4,"player":7},"within":0.05}
{"op":"advance","seconds":0.05})"))
                   .ops);
  EXPECT_THAT(text, AllOf(Not(HasSubstr("[60,")), Not(HasSubstr("[80,"))));
  EXPECT_EQ(format_verdict(run_jsonl(replace_first(text, "[100,", "[1,"))), "passed") << text;
}

/// A subject without events that reports a hang on `despawn`, without taking any time.
class HangingSubject final : public StubTarget {
 public:
  [[nodiscard]] check::EventOrigin get_origin() const override { return check::EventOrigin::subject; }
  bool execute_op(const Op& op) override {
    context->subject_response = &response_;
    if (op.name() != "despawn") return true;
    ++hang_count;
    context->add_finding(context->make_finding(Finding::Kind::fault, "hang", {}, {}));
    return false;
  }

  int hang_count = 0;

 private:
  check::SubjectResponse response_;
};

TEST(Reducer, LimitsTheAttemptsThatHang) {
  Ops ops(1023, {transcript::op::HazardSweep{}});
  ops.push_back({transcript::op::Despawn{{1}}});
  HangingSubject subject;
  EXPECT_EQ(search::Reducer(subject).reduce(ops).value().ops.size(), 4U);
  EXPECT_EQ(subject.hang_count, 10);
}

TEST(Reducer, ShrinksACrashInChildProcesses) {
  CrashingTarget target("despawn");
  const search::Reducer reducer(target);
  const Ops ops = parse_jsonl_ops(band_query + "{\"op\":\"despawn\",\"player\":4711}\n" + band_query);
  const search::Counterexample example = reducer.reduce(ops).value();
  EXPECT_EQ(example.finding.check_id, "crash");
  EXPECT_EQ(to_jsonl(example.ops), "{\"op\":\"despawn\",\"player\":1}\n");
  EXPECT_FALSE(reducer.reduce(ops, "H1"));
  EXPECT_FALSE(reducer.reduce(parse_jsonl_ops(band_query)));
}

}  // namespace
}  // namespace ringfence::test
