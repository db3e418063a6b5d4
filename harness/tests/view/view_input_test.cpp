#include "view/view_input.hpp"

#include "targets/library_target.hpp"
#include "view/page_data.hpp"

namespace ringfence::test {
namespace {

using check::EventOrigin;
using check::Finding;
using testing::IsEmpty;
using testing::SizeIs;

std::string record_ring_crossing() {
  std::istringstream in(ring_crossing);
  std::ostringstream out;
  std::ignore = targets::run_on_library(*transcript::make_reader(in, "scenario"),
                                        {.sinks = {make_writer(out, transcript::Encoding::jsonl).get()}});
  return out.str();
}

TEST(ViewInput, UsesTheEventsOfADivergentRecording) {
  const std::string recording = record_ring_crossing();
  EXPECT_THAT(load_input(recording).result.findings, IsEmpty());

  const view::ViewInput input = load_input(replace_first(recording, "[12,0,0]", "[8.5,0,0]"));
  EXPECT_EQ(input.result.findings.at(0).kind, Finding::Kind::divergence);
  EXPECT_EQ(input.event_origin, EventOrigin::log);
  EXPECT_THAT(render_page_data(input).get_explanations("divergence"),
              ElementsAre("The library has not emitted this event by this time. 8.50 from the anchor, inner "
                          "radius 9.00; the segment came from 8.00 and missed the band."));
}

TEST(ViewInput, UsesTheEventsOfALogThatViolatesARule) {
  const std::string entry = R"({"t":5,"event":"Hazard.Entered","serial":40,"player":3})" + std::string("\n");
  const view::ViewInput input = load_input(R"({"op":"advance","seconds":6})" + ("\n" + entry + entry));
  EXPECT_THAT(input.result.findings, testing::Contains(testing::Field(&Finding::check_id, "H19")));
  const PageData page = render_page_data(input);
  EXPECT_THAT(page.get_report(), Not(HasSubstr(R"("step":-1)")));
  EXPECT_THAT(page.get_explanations("Hazard.Entered"),
              ElementsAre("No op spawns this hazard, so its shape is unknown."));
}

TEST(ViewInput, AcceptsALogThatOmitsAnEntireFamily) {
  const std::string log = replace_first(record_ring_crossing(), R"({"t":0,"event":"Packet")", "//");
  const view::ViewInput input = load_input(log);
  EXPECT_THAT(input.result.findings, IsEmpty());
  EXPECT_THAT(render_page_data(input).get_explanations("Packet"), IsEmpty());
  EXPECT_EQ(load_input(log, view::RunMode::replay).result.findings.at(0).kind, Finding::Kind::divergence);
}

TEST(ViewInput, DoesNotMistakeAFailingScenarioForAValidLog) {
  const std::string log = R"({"op":"hazard.define","id":1,"outer":5}
{"op":"hazard.spawn","id":1,"anchor":[0,0,0]}
{"t":0,"event":"Hazard.Spawned","serial":1,"id":1}
)";
  EXPECT_THAT(load_input(log).result.findings, IsEmpty());
  for (const char* failing_op : {R"({"op":"expect","match":{"event":"Hazard.Entered"}})",
                                 R"({"op":"hazard.spawn","id":2,"anchor":[0,0,0]})"})
    EXPECT_THAT(load_input(log + failing_op).result.findings, Not(IsEmpty())) << failing_op;
}

TEST(ViewInput, ChecksALogWhoseEventsAreAllIgnored) {
  const view::ViewInput input = load_input(R"({"op":"config","ignore":["Result"]}
{"op":"zone.contains","zone":{"position":[0,0,0],"radius":5},"point":[1,0,0]}
{"event":"Result","value":false})");
  EXPECT_THAT(input.result.findings, Not(IsEmpty()));
}

TEST(ViewInput, LoadsTheRecordsBeforeATruncationWithoutAFinding) {
  const std::string recording = record_ring_crossing();
  const std::string trace = convert_encoding(recording, transcript::Encoding::trace);
  const view::ViewInput truncated_trace = load_input(trace.substr(0, trace.size() - 3));
  EXPECT_TRUE(truncated_trace.read_error);
  EXPECT_THAT(render_page_data(truncated_trace).get_explanations("Hazard.Left"), SizeIs(1));

  const view::ViewInput truncated_line = load_input(recording.substr(0, recording.find("Hazard.Left")));
  EXPECT_TRUE(truncated_line.read_error);
  EXPECT_THAT(truncated_line.result.findings, IsEmpty());
  EXPECT_THAT(render_page_data(truncated_line).get_explanations("Hazard.Entered"), SizeIs(1));
}

}  // namespace
}  // namespace ringfence::test
