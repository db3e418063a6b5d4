#include "transcript/op_traits.hpp"

#include "transcript/parse_helpers.hpp"

namespace ringfence::test {
namespace {

TEST(OpTraits, GetPlayerReturnsThePlayerFieldIfPresent) {
  EXPECT_EQ(get_player(parse_op(R"({"op":"kill","player":7})")), 7);
  EXPECT_EQ(get_player(parse_op(R"({"op":"hazard.sweep"})")), std::nullopt);
  EXPECT_EQ(get_player(parse_event(R"({"event":"Zone.Exit","player":8})")), 8);
  EXPECT_EQ(get_player(parse_event(R"({"event":"Zone.Exit"})")), std::nullopt);
}

TEST(OpTraits, FindsNestedOps) {
  const transcript::Op op =
      parse_op(R"({"op":"repeat","times":3,"do":[{"op":"kill","player":1},{"op":"kill","player":2}]})");
  std::vector<std::int64_t> players;
  transcript::for_each_op<transcript::op::Kill>(op,
                                                [&](const auto& kill) { players.push_back(kill.player.id); });
  EXPECT_THAT(players, testing::ElementsAre(1, 2));
  EXPECT_TRUE(transcript::contains_op<transcript::op::Repeat>(op));
  EXPECT_FALSE(transcript::contains_op<transcript::op::Leave>(op));
}

TEST(OpTraits, ClassifiesQueries) {
  const transcript::Op bounds = parse_op(R"({"op":"zone.bounds","zone":"a"})");
  const transcript::Op players_in = parse_op(R"({"op":"zone.playersIn","zone":"a"})");
  EXPECT_TRUE(is_geometry_query(bounds));
  EXPECT_FALSE(is_geometry_query(players_in));
  EXPECT_TRUE(is_query(players_in));
  EXPECT_FALSE(is_query(parse_op(R"({"op":"zone.poll","player":1})")));
  EXPECT_EQ(get_queried_zone(bounds), &bounds.get<transcript::op::ZoneBounds>()->zone);
  EXPECT_EQ(get_queried_zone(players_in), nullptr);
}

}  // namespace
}  // namespace ringfence::test
