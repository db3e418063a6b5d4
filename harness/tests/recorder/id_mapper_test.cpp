#include "recorder/id_mapper.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <utility>

#include "transcript/json.hpp"

namespace ringfence::test {
namespace {

class IdMapperTest : public testing::Test {
 protected:
  using PlayerIds = std::vector<PlayerId>;

  /// Maps `ids` in sequence, then their complements, and expects ordered, stable substitutes within range.
  static void expect_order_preserved(PlayerIds ids) {
    recorder::IdMapper mapper;
    for (std::size_t index = 0, count = ids.size(); index < count; ++index) ids.push_back(~ids[index]);
    std::map<PlayerId, std::int64_t> substitutes;
    for (const PlayerId id : ids) substitutes.emplace(id, mapper.map_player(id));
    std::int64_t previous = -transcript::max_integer - 1;
    for (const auto& [id, substitute] : substitutes) {
      ASSERT_LT(std::exchange(previous, substitute), substitute) << id;
      ASSERT_EQ(mapper.map_player(id), substitute) << id;
    }
    EXPECT_LE(previous, transcript::max_integer);
  }

  PlayerId draw_below(PlayerId end) {
    return static_cast<PlayerId>(rng_() % static_cast<std::uint64_t>(end));
  }
  PlayerId draw_steam_id() { return 76'561'197'960'265'728 + draw_below(1'500'000'000); }
  PlayerId draw_snowflake_id() { return 200'000'000'000'000'000 + draw_below(1'100'000'000'000'000'000); }

  PlayerIds draw_mixed_ids(std::size_t size, int steam_percent) {
    PlayerIds ids(size);
    for (PlayerId& id : ids) {
      id = draw_below(2) == 0 ? draw_snowflake_id() : draw_below(INT64_MAX);
      if (draw_below(100) < steam_percent) id = draw_steam_id();
    }
    return ids;
  }

 private:
  std::mt19937_64 rng_{1};
};

TEST_F(IdMapperTest, PreservesTheOrderOfIdsFromSeveralPlatforms) {
  expect_order_preserved(
      {76'561'198'000'000'001, 1'100'000'000'000'000'000, 76'561'198'010'000'000, 76'561'198'005'000'000});
  expect_order_preserved({INT64_MAX, (PlayerId{1} << 52) + 1, PlayerId{1} << 52, INT64_MAX - 1});
  for (int iteration = 0; iteration < 100; ++iteration) expect_order_preserved(draw_mixed_ids(64, 90));
  for (const int steam_percent : {0, 50, 99}) {
    PlayerIds ids = draw_mixed_ids(20'000, steam_percent);
    expect_order_preserved(ids);
    std::ranges::sort(ids);
    expect_order_preserved(ids);
    expect_order_preserved({ids.rbegin(), ids.rend()});
  }
}

TEST_F(IdMapperTest, PreservesTheOrderOfSequencesThatStartInACluster) {
  for (const PlayerId max_step : {PlayerId{1}, PlayerId{1} << 22, PlayerId{1} << 34}) {
    PlayerIds ids = draw_mixed_ids(4000, 50);
    for (int sequence = 0; sequence < 8; ++sequence) {
      ids.push_back(sequence < 4 ? draw_steam_id() : draw_snowflake_id());
      const PlayerId direction = sequence % 2 == 0 ? 1 : -1;
      for (int count = 0; count < 2000; ++count)
        ids.push_back(ids.back() + (direction * (1 + draw_below(max_step))));
    }
    expect_order_preserved(ids);
  }
}

}  // namespace
}  // namespace ringfence::test
