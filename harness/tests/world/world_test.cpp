#include "world/world.hpp"

#include "world/event_log.hpp"

namespace ringfence::test {
namespace {

using testing::Gt;
using testing::Lt;
using testing::SizeIs;

/// Player 7 stands in a hazard that is swept 8 times a second.
const std::string player_in_hazard = R"({"op":"hazard.define","id":1,"outer":5}
{"op":"join","player":7,"position":[0,0,0]}
{"op":"hazard.spawn","id":1,"anchor":[0,0,0]}
{"op":"advance","seconds":0.25}
)";

class WorkLimit : public testing::Test {
 protected:
  /// Applies `player_in_hazard` and `setup`, which must not throw. Returns whether `last_op` exceeds
  /// `max_work`.
  bool exceeds_limit(std::uint64_t max_work, const std::string& setup, const std::string& last_op) {
    log.events.clear();
    world::World world(log, max_work);
    apply_ops(world, player_in_hazard + setup);
    try {
      apply_ops(world, last_op);
      return false;
    } catch (const world::WorkLimitError&) {
      return true;
    }
  }

  EventLog log;
};

TEST_F(WorkLimit, FailsEarlyOnlyIfTheAdvanceIsCertainToExceedIt) {
  // One tick a second makes the event count a measure of how far the clock advanced.
  const std::string ticking = R"({"op":"effect.define","effect":"e","tick":1}
{"op":"effect.apply","player":7,"effect":"e"}
)";
  const std::string no_hazards = ticking + R"({"op":"hazard.destroy"})" + "\n";
  const std::string zone =
      R"({"op":"zone.create","player":7,"owner":"o","zone":{"id":"a","position":[0,0,0],"radius":1}})";

  EXPECT_FALSE(exceeds_limit(100'000, ticking, R"({"op":"advance","seconds":10000})"));
  EXPECT_FALSE(exceeds_limit(100'000, no_hazards, R"({"op":"advance","seconds":40000})"));
  for (const std::string& setup : {ticking, no_hazards + zone}) {
    EXPECT_TRUE(exceeds_limit(100'000, setup, R"({"op":"advance","seconds":1e9})")) << setup;
    EXPECT_THAT(log.events, SizeIs(AllOf(Gt(0), Lt(200)))) << setup;
  }
}

TEST_F(WorkLimit, CountsJobs) {
  EXPECT_FALSE(exceeds_limit(100, "", R"({"op":"advance","seconds":12.5})"));
  EXPECT_TRUE(exceeds_limit(100, "", R"({"op":"advance","seconds":12.625})"));
  EXPECT_TRUE(exceeds_limit(100, "", R"({"op":"advance","seconds":1e9})"));
}

TEST_F(WorkLimit, CountsNestedOpsAndTheirEvents) {
  EXPECT_FALSE(exceeds_limit(100, "", R"({"op":"repeat","times":50,"do":[{"op":"kill","player":9}]})"));
  EXPECT_TRUE(exceeds_limit(100, "", R"({"op":"repeat","times":51,"do":[{"op":"kill","player":9}]})"));
}

TEST_F(WorkLimit, StopsAHandlerThatTriggersItself) {
  const std::string spawn = R"({"op":"hazard.spawn","id":1,"anchor":[0,0,0]})";
  const std::string handler =
      R"({"op":"on","event":"Hazard.Spawned","times":1000000,"do":[)" + spawn + "," + spawn + "]}";
  EXPECT_TRUE(exceeds_limit(100, handler, spawn));
}

TEST(World, RethrowsAnExceptionFromTheSinkAfterTheOp) {
  struct : transcript::EventSink {
    void event(const transcript::Event& /*event*/) override {
      ++event_count;
      throw std::range_error("test");
    }
    int event_count = 0;
  } sink;
  world::World world(sink);
  EXPECT_THROW(apply_ops(world, player_in_hazard), std::range_error);
  EXPECT_EQ(sink.event_count, 1);
}

}  // namespace
}  // namespace ringfence::test
