#include "kernel_fixture.hpp"

namespace ringfence::test {
namespace {

double round_trip_duration(double seconds) {
  return std::get<SpawnMessage>(*decode(Frame(SpawnMessage{.duration_seconds = seconds}).bytes()))
      .duration_seconds;
}

TEST(Wire, W2_DurationIsNotDoubleRounded) {
  // Adjacent f16 values differ by 2 here. Rounding to f32 first would turn the first and last inputs into
  // ties.
  EXPECT_EQ(round_trip_duration(2049 + 1e-9), 2050);
  EXPECT_EQ(round_trip_duration(2049), 2048);
  EXPECT_EQ(round_trip_duration(2051), 2052);
  EXPECT_EQ(round_trip_duration(2051 - 1e-9), 2050);
}

TEST(Wire, W2_DecodeRejectsEveryIncorrectLength) {
  const Frame frame(SpawnMessage{});
  std::vector<std::uint8_t> bytes(frame.bytes().begin(), frame.bytes().end());
  for (std::size_t size = 0; size < bytes.size(); ++size)
    EXPECT_EQ(decode(std::span(bytes).first(size)).error(), Error::frame_truncated);
  bytes.push_back(0);
  EXPECT_EQ(decode(bytes).error(), Error::frame_oversized);
}

}  // namespace
}  // namespace ringfence::test
