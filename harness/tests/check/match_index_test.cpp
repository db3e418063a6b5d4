#include "check/match_index.hpp"

#include <gmock/gmock.h>

namespace ringfence::test {
namespace {

TEST(MatchIndex, FindsOnlyTheMatchesThatAgreeInNameTimeAndExactFields) {
  using transcript::event::HazardEntered;
  check::MatchIndex index;
  for (std::size_t id = 0; id < 100; ++id) {
    index.add(id, {std::nullopt, HazardEntered{.player = id}});
    index.add(100 + id, {id, HazardEntered{}});
    index.add(200 + id, {std::nullopt, HazardEntered{id, 7}});
  }
  index.add(300, {std::nullopt, transcript::event::HazardLeft{}});
  const transcript::Event event{5 + 1e-10, HazardEntered{3, 7}};
  EXPECT_THAT(index.find_candidates(event), testing::ElementsAre(7, 105, 203));
  index.remove(105, {5, HazardEntered{}});
  EXPECT_THAT(index.find_candidates(event), testing::ElementsAre(7, 203));
}

}  // namespace
}  // namespace ringfence::test
