#include "recorder/replay.hpp"

namespace ringfence::test {
namespace {

using CallRecorderTest = RecordingTest;

/// Spawns a hazard with the outer radius `curve`, and sweeps once.
void sweep_curve(Kernel& kernel, const std::function<double(double)>& curve) {
  Hazards hazards(kernel);
  or_throw(hazards.define(1, {.outer = curve}));
  hazards.spawn(1, Vec3{});
  hazards.sweep();
}

TEST_F(CallRecorderTest, RecordsCurvesAndHandlersBeforeTheirOp) {
  const Recording recording = record_and_replay([](Kernel& kernel) { play_rounds(kernel, 1); });
  const auto when = std::ranges::find_if(recording.ops, &transcript::Op::is<op::When>);
  ASSERT_NE(when, recording.ops.end());
  EXPECT_EQ(to_json(when[-1]), R"({"op":"hazard.radii","hazard":"h1","inner":0,"outer":5})");
  EXPECT_EQ(
      to_json(when[0]),
      R"({"op":"when","event":"Hazard.Entered","hazard":"h1","player":7,"do":[{"op":"hazard.stop","hazard":"h1"}]})");
  EXPECT_EQ(to_json(when[1]), R"({"op":"advance","seconds":0.875})");
  EXPECT_EQ(to_json(recording.events.at(2)), R"({"t":0.25,"event":"Hazard.Entered","serial":1,"player":7})");
}

TEST_F(CallRecorderTest, RecordsTheExceptionOfACurveInItsRadiiOp) {
  const std::map<std::string, std::string> expected_by_message{
      {"no fuel: tank 2", "no fuel: tank 2"}, {"", ""}, {"caf\xe9", "caf\\xe9"}};
  for (const auto& entry : expected_by_message) {
    const Recording recording = record_and_replay([&](Kernel& kernel) {
      sweep_curve(kernel, [&](double) -> double { throw std::runtime_error(entry.first); });
    });
    EXPECT_EQ(select_bodies<op::HazardRadii>(recording.ops).at(0).throws, entry.second);
    EXPECT_EQ(select_bodies<event::Warning>(recording.events).size(), 1);
    EXPECT_EQ(select_bodies<op::Warn>(recording.ops).size(), 0);
  }
}

TEST_F(CallRecorderTest, RecordsOtherExceptionsAsWarnOps) {
  const Recording recording = record_and_replay([](Kernel& kernel) {
    Hazards hazards(kernel, {.send = [](const Packet&) { throw std::runtime_error("send"); }});
    or_throw(hazards.define(1, {.outer = [](double) -> double { throw std::runtime_error("curve"); }}));
    const Subscription subscription =
        kernel.bus().on<HazardSpawned>([](const HazardSpawned&) { throw std::runtime_error("handler"); });
    hazards.spawn(1, Vec3{});
    hazards.sweep();
  });
  EXPECT_EQ(select_bodies<op::HazardRadii>(recording.ops).at(0).throws, "curve");
  // The handler's is inside its `when` op. The spawn and retire packets have top-level ones.
  EXPECT_TRUE(select_bodies<op::When>(recording.ops).at(0).body.at(0).is<op::Warn>());
  EXPECT_EQ(select_bodies<op::Warn>(recording.ops).size(), 2);
  EXPECT_EQ(select_bodies<event::Warning>(recording.events).size(), 4);
}

TEST_F(CallRecorderTest, DistinguishesACurvesExceptionFromWarningsBeforeAndAfterIt) {
  // A `HazardClient` is not recorded, so a curve or the warning handler may step one, whose hooks may throw.
  Observer* observer = nullptr;
  const auto report_hook_exception = [&](std::string_view message) {
    observer->on_exception(message);
    observer->on_warning(message);
    observer->on_return();
  };
  Recorder recorder("game.trace", nullptr);
  observer = recorder.observer();
  Kernel kernel([&](std::string_view) { report_hook_exception("after"); }, observer);
  sweep_curve(kernel, [&](double) -> double {
    report_hook_exception("before");
    throw std::runtime_error("curve");
  });
  ASSERT_TRUE(recorder.finish());

  const transcript::Ops ops = replay_trace(read_file("game.trace")).ops;
  EXPECT_EQ(select_bodies<op::HazardRadii>(ops).at(0).throws, "curve");
  EXPECT_THAT(select_bodies<op::Warn>(ops),
              testing::ElementsAre(testing::Field(&op::Warn::message, "before"),
                                   testing::Field(&op::Warn::message, "after")));
}

}  // namespace
}  // namespace ringfence::test
