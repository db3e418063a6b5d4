// Commands on recordings, and the text of the recorder's warnings. tests/recorder/ tests the recorder itself.

#include <fcntl.h>
#include <sys/stat.h>

#include "command.hpp"
#include "recorder/recording_fixture.hpp"
#include "testing/defective_recording.hpp"

namespace ringfence::test {
namespace {

using testing::ElementsAre;
using transcript::Encoding;

using RecordingCommands = RecordingTest;

TEST_F(RecordingCommands, ReplayPassesOnARecording) {
  record_rounds(1);
  record_game("long.trace", play_long_advance);
  record_game("extreme.trace", play_with_extreme_values);
  EXPECT_EQ(run_ringfence({"replay", "rounds.trace"}).status, 0);
  EXPECT_EQ(run_ringfence({"replay", "long.trace"}).status, 0);
  EXPECT_THAT(run_ringfence({"replay", "extreme.trace"}).out,
              AllOf(HasSubstr("PASS"), HasSubstr("22 events")));
}

TEST_F(RecordingCommands, TheRecorderWarnsOnceWithTheCauseOfAnIoError) {
  record_game("/dev/full", [](Kernel& kernel) { EXPECT_EQ(play_rounds(kernel, 3), 3); });
  record_game("missing/a.trace", [](Kernel& kernel) { EXPECT_EQ(play_rounds(kernel, 3), 3); });
  ASSERT_EQ(::mkfifo("pipe", 0600), 0);
  const int reader = ::open("pipe", O_RDONLY | O_NONBLOCK);
  record_game("pipe", [&](Kernel& kernel) {
    ::close(reader);
    EXPECT_EQ(play_rounds(kernel, 3), 3);
  });
  EXPECT_THAT(warnings,
              ElementsAre(HasSubstr("No space left"), HasSubstr("No such file"), HasSubstr("Broken pipe")));
}

TEST_F(RecordingCommands, TheRecorderWarnsWithTheCauseOfAnUnsupportedCall) {
  record_game("two.trace", [](Kernel& kernel) {
    const Hazards other(kernel);
    play_rounds(kernel, 1);
  });
  EXPECT_THAT(warnings,
              ElementsAre(HasSubstr("two.trace: the recording has stopped: the kernel has two Hazards")));
  EXPECT_EQ(run_ringfence({"replay", "two.trace"}).status, 2);
}

TEST_F(RecordingCommands, ReplayRejectsATruncatedTraceAndShowRepairsIt) {
  record_game("live.trace", [](Kernel& kernel) {
    play_rounds(kernel, 5);
    fs::copy_file("live.trace", "crashed.trace");
  });
  const CommandResult replay = run_ringfence({"replay", "crashed.trace", "--junit", "report.xml"});
  EXPECT_EQ(replay.status, 2);
  EXPECT_THAT(replay.err,
              AllOf(HasSubstr("truncated"), HasSubstr("has 0 findings"), HasSubstr(" 30 events")));
  EXPECT_THAT(read_file("report.xml"), HasSubstr(R"(errors="1")"));

  EXPECT_EQ(run_ringfence({"show", "crashed.trace", "-o", "repaired.trace"}).status, 2);
  EXPECT_THAT(run_ringfence({"replay", "repaired.trace"}).out,
              AllOf(HasSubstr("PASS"), HasSubstr(" 30 events")));
}

TEST_F(RecordingCommands, ReplayReportsEveryPrefixAsTruncated) {
  const std::string bytes = record_rounds(3);
  for (std::size_t size = 1; size < bytes.size(); ++size) {
    const CommandResult replay = run_ringfence({"replay", write_input("cut.trace", bytes.substr(0, size))});
    ASSERT_EQ(replay.status, 2) << size;
    ASSERT_THAT(replay.out + replay.err, AllOf(HasSubstr("truncated"), Not(HasSubstr("divergence")))) << size;
  }
}

TEST_F(RecordingCommands, ReplayReportsEveryInvertedByteAsCorruption) {
  const std::string bytes = record_rounds(3);
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    std::string corrupted = bytes;
    corrupted[index] = static_cast<char>(~corrupted[index]);
    const CommandResult replay = run_ringfence({"replay", write_input("corrupted.trace", corrupted)});
    ASSERT_EQ(replay.status, 2) << index;
    ASSERT_THAT(replay.out + replay.err, AllOf(HasSubstr("corrupt"), Not(HasSubstr("divergence")))) << index;
  }
}

TEST_F(RecordingCommands, RejudgeListsChangedEventsWithTheRecordedSerials) {
  write_input("old.trace", convert_encoding(make_defective_recording(), Encoding::trace));
  const CommandResult strict = run_ringfence({"replay", "old.trace"});
  EXPECT_EQ(strict.status, 1);
  EXPECT_THAT(strict.out,
              AllOf(HasSubstr("divergence"), HasSubstr("recorded by Ringfence 0."), HasSubstr("--rejudge")));

  const CommandResult rejudged = run_ringfence({"replay", "--rejudge", "old.trace"});
  EXPECT_EQ(rejudged.status, 0);
  EXPECT_THAT(
      rejudged.out,
      AllOf(HasSubstr("old.trace: 1 change since it was recorded by Ringfence 0."),
            HasSubstr(
                "Hazard.Left       1 added, 0 removed\n  + line 8, 0 s: Hazard.Left serial=3 player=7\n")));
}

TEST_F(RecordingCommands, AfterADivergenceRejudgeSkipsHandlersAndReusesTheLastRadii) {
  record_rounds(1);
  // Player 7 starts outside the ring, and then teleports to its last recorded outer radius.
  const std::string diverged = replace_first(
      replace_first(convert_encoding(read_file("rounds.trace"), Encoding::jsonl), "[4,0,0]", "[6,0,0]"),
      R"({"op":"hazard.restart"})",
      R"({"op":"teleport","player":7,"position":[5,0,0]}
{"op":"advance","seconds":1})");
  const CommandResult rejudged =
      run_ringfence({"replay", "--rejudge", write_input("diverged.jsonl", diverged)});
  EXPECT_EQ(rejudged.status, 0) << rejudged.err;
  EXPECT_THAT(rejudged.out, AllOf(HasSubstr("Hazard.Entered    1 added, 1 removed"),
                                  HasSubstr("Hazard.Retired    0 added, 1 removed")));
}

TEST_F(RecordingCommands, RejudgeRejectsAnEventWithAMissingField) {
  const CommandResult result = run_ringfence(
      {"replay", "--rejudge",
       write_input("a.jsonl", replace_first(make_defective_recording(), R"(,"player":7})", "}"))});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr(R"(a.jsonl:7: Hazard.Entered: missing field "player")"));
}

}  // namespace
}  // namespace ringfence::test
