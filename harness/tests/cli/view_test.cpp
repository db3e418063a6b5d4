// tests/view/ tests the data of a page, and harness/view/tests/ its behaviour in a browser.

#include "command.hpp"
#include "view/page_data.hpp"

namespace ringfence::test {
namespace {

class ViewCommand : public TempDirectoryTest {
 protected:
  /// Runs `ringfence view`, checks its exit status, and returns the data of the page that it wrote.
  static PageData run_view(int expected_status, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"view", "-o", "page.html"});
    const CommandResult result = run_ringfence(arguments);
    EXPECT_EQ(result.status, expected_status) << result.out << result.err;
    return PageData(read_file("page.html"));
  }

  const std::string scenario = write_input("scenario.jsonl", ring_crossing);
  const std::string recording = run_ringfence({"run", scenario, "--json"}).out;
};

TEST_F(ViewCommand, ExitStatusAndReportFollowTheFindings) {
  EXPECT_THAT(run_view(0, {write_input("same.jsonl", recording)}).get_report(),
              HasSubstr(R"("findings":[])"));
  const std::string moved = write_input("moved.jsonl", replace_first(recording, "[12,0,0]", "[8.5,0,0]"));
  EXPECT_THAT(run_view(1, {moved}).get_report(),
              AllOf(HasSubstr("divergence"), HasSubstr("events from the file")));
}

TEST_F(ViewCommand, AsOptionOverridesTheInferredMode) {
  const std::string log =
      write_input("log.jsonl", replace_first(recording, R"({"t":0,"event":"Packet")", "//"));
  run_view(0, {log});
  EXPECT_THAT(run_view(1, {log, "--as", "replay"}).get_report(), HasSubstr("divergence"));
}

TEST_F(ViewCommand, WritesAPageAndExitsWith2ForATruncatedFile) {
  const std::string trace = convert_encoding(recording, transcript::Encoding::trace);
  run_view(2, {write_input("truncated.trace", trace.substr(0, trace.size() - 3))});
  write_input("truncated.jsonl", recording.substr(0, recording.find("Hazard.Left")));
  EXPECT_THAT(run_view(2, {"truncated.jsonl"}).get_report(),
              AllOf(HasSubstr("only in part. truncated.jsonl:"), HasSubstr(R"("findings":[])")));
}

TEST_F(ViewCommand, ShowsASubjectsEventsAndExplainsAMissingOne) {
  const std::string never_leaves = RINGFENCE_COMMAND " serve | grep --line-buffered -v Hazard.Left";
  const std::string manual_sweeps = write_input("by-hand.jsonl", R"({"op":"config","skipLoop":true}
)" + thin_ring + move_and_advance("[10,0,0]") + R"({"op":"hazard.sweep"}
)" + move_and_advance("[14,0,0]") + R"({"op":"hazard.sweep"})");
  const PageData data = run_view(1, {manual_sweeps, "--timeout=60", "--subject", never_leaves});
  EXPECT_THAT(data.get_report(), AllOf(HasSubstr("from the subject"), HasSubstr(R"("line":11)")));
  EXPECT_THAT(data.get_explanations("broken rule H14"),
              ElementsAre("14.00 from the anchor, outer radius 11.00; the segment came from 10.00."));
}

TEST_F(ViewCommand, ConformAndExploreWriteAPageForEachFinding) {
  const std::string always_false_subject =
      "--subject=" RINGFENCE_COMMAND R"( serve | sed -u 's/"value":true/"value":false/')";
  const std::string query = write_input(
      "H1-rim.jsonl",
      R"({"op":"hazard.inBand","point":[1,0,0],"anchor":[0,0,0],"inner":0,"outer":1,"height":1})");
  EXPECT_THAT(run_ringfence({"conform", query, "--pages=gate", "--timeout=60", always_false_subject}).out,
              HasSubstr("Wrote gate/H1-in-H1-rim.jsonl.html"));
  EXPECT_THAT(PageData(read_file("gate/H1-in-H1-rim.jsonl.html")).get_explanations("broken rule H1"),
              ElementsAre("1.00 from the anchor, outer radius 1.00; only this point was tested."));

  EXPECT_EQ(run_ringfence({"explore", "--first", "--jobs=1", "--pages", "--timeout=60", always_false_subject})
                .status,
            1);
  const std::vector<fs::path> findings = transcript::find_transcripts({"findings"});
  for (fs::path finding : findings)
    EXPECT_THAT(PageData(read_file(finding.replace_extension(".html"))).get_report(),
                HasSubstr("broken rule"));
}

TEST_F(ViewCommand, FromAndToSelectTheWindow) {
  const PageData late = run_view(0, {scenario, "--from", "0.2", "--to", "0.3"});
  EXPECT_THAT(late.get_report(), HasSubstr("shows 0.2 s to 0.3 s of 0.375 s."));
  EXPECT_THAT(late.get_explanations("Hazard.Spawned"), testing::IsEmpty());
  EXPECT_THAT(late.get_explanations("Hazard.Entered"), testing::SizeIs(1));
  EXPECT_THAT(run_view(0, {scenario, "--to", "0.2"}).get_explanations("Hazard."), testing::SizeIs(1));
}

TEST_F(ViewCommand, RejectsInvalidArgumentsAndWritesNothing) {
  const std::string empty = write_input("empty.jsonl", "");
  const std::string before = read_file(scenario);
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{scenario, "-o", "a.txt"}, "must end in .html"},
      {{"missing.jsonl", "-o", "a.html"}, "missing.jsonl"},
      {{empty, "-o", "a.html"}, "has no ops"},
      {{scenario, "-o", "a.html", "--from=9"}, "ends at 0.375 s"},
      {{scenario, "-o", "a.html", "--from=2", "--to=1"}, "--to is before --from"},
      {{scenario, "-o", "a.html", "--as=show"}, "run, replay or check"},
      {{scenario, "-o", "a.html", "--as=check", "--subject=true"}, "cannot take a subject"},
  };
  for (auto [arguments, cause] : cases) {
    arguments.insert(arguments.begin(), "view");
    const CommandResult result = run_ringfence(arguments);
    EXPECT_EQ(result.status, 2) << cause;
    EXPECT_THAT(result.err, HasSubstr(cause));
  }
  EXPECT_EQ(count_files(), 2U);
  EXPECT_EQ(read_file(scenario), before);
}

}  // namespace
}  // namespace ringfence::test
