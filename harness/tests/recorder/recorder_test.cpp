// The recorder's file handling and failure modes. properties/ records games with every kind of handler.

#include "recorder/replay.hpp"

namespace ringfence::test {
namespace {

using RecorderTest = RecordingTest;

TEST_F(RecorderTest, DoesNotOverwriteThePreviousRecording) {
  const std::string first = record_rounds(1);
  EXPECT_EQ(record_rounds(2), first);
  const Recording second = replay_trace(read_file("rounds.2.trace"));
  EXPECT_EQ(second.status, Recording::Status::complete);
  EXPECT_EQ(second.events.size(), 12);
}

TEST_F(RecorderTest, WarnsOnceAboutAnIoErrorAndDoesNotAffectTheGame) {
  EXPECT_FALSE(record_game("missing/a.trace", [](Kernel& kernel) { EXPECT_EQ(play_rounds(kernel, 3), 3); }));
  EXPECT_EQ(warnings.size(), 1);
}

TEST_F(RecorderTest, StopsAtAnUnsupportedCallAndLeavesATruncatedTrace) {
  const std::map<std::string, std::function<void(Kernel&)>> games{
      {"two-systems.trace",
       [](Kernel& kernel) {
         const Hazards other(kernel);
         play_rounds(kernel, 1);
       }},
      {"publish.trace", [](Kernel& kernel) { kernel.bus().publish(SessionEnd{7}); }},
      {"advance-in-handler.trace",
       [](Kernel& kernel) {
         const Subscription subscription =
             kernel.bus().on<Forgive>([&](const Forgive&) { kernel.advance(1s); });
         kernel.bus().publish(Forgive{7});
       }},
      {"call-in-curve.trace",
       [](Kernel& kernel) {
         Hazards hazards(kernel);
         const auto curve = [&](double age) {
           kernel.roster().kill(7);
           return age;
         };
         or_throw(hazards.define(1, {.outer = curve}));
         hazards.spawn(1, Vec3{});
         kernel.advance(1s);
       }},
  };
  for (const auto& [path, game] : games) {
    SCOPED_TRACE(path);
    warnings.clear();
    EXPECT_FALSE(record_game(path, game));
    EXPECT_EQ(warnings.size(), 1);
    EXPECT_EQ(replay_trace(read_file(path)).status, Recording::Status::truncated);
  }
}

TEST_F(RecorderTest, ACrashLosesOnlyTheLastSecond) {
  record_game("live.trace", [](Kernel& kernel) {
    play_rounds(kernel, 5);
    const Recording recording = replay_trace(read_file("live.trace"));
    EXPECT_EQ(recording.status, Recording::Status::truncated);
    EXPECT_EQ(recording.events.size(), 30);
  });
}

TEST_F(RecorderTest, WithAZeroFlushPeriodACrashLosesOnlyTheCurrentCall) {
  Recorder recorder("live.trace", nullptr, {.flush_period = 0s});
  Kernel kernel(nullptr, recorder.observer());
  Hazards hazards(kernel);
  std::string bytes_at_crash;
  const Subscription subscription =
      kernel.bus().on<HazardSpawned>([&](const HazardSpawned&) { bytes_at_crash = read_file("live.trace"); });
  or_throw(hazards.define(1, {.outer = 5}));
  hazards.spawn(1, Vec3{});

  const transcript::Ops ops = replay_trace(bytes_at_crash).ops;
  EXPECT_EQ(select_bodies<op::HazardDefine>(ops).size(), 1);
  EXPECT_EQ(select_bodies<op::HazardSpawn>(ops).size(), 0);
}

TEST_F(RecorderTest, FlushWritesEveryCallThatHasReturned) {
  Recorder recorder("live.trace", nullptr);
  Kernel kernel(nullptr, recorder.observer());
  kernel.roster().join(7);
  recorder.flush();
  EXPECT_EQ(select_bodies<op::Join>(replay_trace(read_file("live.trace")).ops).size(), 1);
}

TEST_F(RecorderTest, EveryPrefixIsTruncatedAndReplaysWithoutDivergence) {
  const std::string bytes = record_rounds(3);
  for (std::size_t size = 1; size < bytes.size(); ++size)
    ASSERT_EQ(replay_trace(bytes.substr(0, size)).status, Recording::Status::truncated) << size;
}

TEST_F(RecorderTest, EveryInvertedByteMakesTheTraceInvalid) {
  const std::string bytes = record_rounds(3);
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    std::string corrupted = bytes;
    corrupted[index] = static_cast<char>(~corrupted[index]);
    ASSERT_EQ(replay_trace(corrupted).status, Recording::Status::invalid) << index;
  }
}

}  // namespace
}  // namespace ringfence::test
