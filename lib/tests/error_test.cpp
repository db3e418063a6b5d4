#include <sstream>

#include "kernel_fixture.hpp"

namespace ringfence::test {
namespace {

TEST(Error, StreamOutputAndExceptionContainTheToken) {
  std::ostringstream out;
  out << Error::player_exists << ' ' << Error::position_stale;
  EXPECT_EQ(out.str(), "player_exists position_stale");
  EXPECT_THAT([] { or_throw(Zone::prepare({})); },
              testing::ThrowsMessage<std::invalid_argument>("invalid_position"));
}

}  // namespace
}  // namespace ringfence::test
