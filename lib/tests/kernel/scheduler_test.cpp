// Behaviour that a scenario cannot express. corpus/ tests the rules.

#include "kernel_fixture.hpp"

namespace ringfence::test {
namespace {

using SchedulerTest = KernelFixture;

TEST_F(SchedulerTest, K1_ClockIsMonotonicAndSaturates) {
  const Timer never_due = kernel.scheduler().after(never, Priority::normal, [] { FAIL(); });
  kernel.advance(1s);
  kernel.advance(-5s);
  EXPECT_EQ(kernel.now(), 1s);
  kernel.advance(never);
  kernel.jump(never);
  EXPECT_EQ(kernel.now(), never - 1ns);
  EXPECT_EQ(from_seconds(200'000'000.5), 200'000'000s + 500ms);
}

TEST_F(SchedulerTest, K2_JobMayThrowCancelItselfAndCallAdvance) {
  int run_count = 0;
  Timer timer;
  timer = kernel.scheduler().every(1s, Priority::normal, [&] {
    EXPECT_EQ(kernel.advance(1h), 0U);
    if (++run_count == 3) timer.cancel();
    throw std::runtime_error("test failure");
  });
  EXPECT_EQ(kernel.advance(10s), 3U);
  EXPECT_EQ(kernel.now(), 10s);
  EXPECT_EQ(warnings, Lines(3, "a scheduled job threw: test failure"));
  EXPECT_EQ(kernel.scheduler().next_due(), never);
}

}  // namespace
}  // namespace ringfence::test
