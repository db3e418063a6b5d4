#include "transcript/parse_helpers.hpp"

namespace ringfence::test {
namespace {

TEST(ParseRecord, ReadsNestedOpsAndOptionalFields) {
  const transcript::Op op = parse_op(R"({"op":"on","event":"Zone.Exit","do":[{"op":"kill","player":"$"}]})");
  const auto& on = std::get<transcript::op::On>(op.body);
  EXPECT_EQ(on.event, transcript::op::Topic::zone_exit);
  EXPECT_FALSE(on.times);
  EXPECT_TRUE(std::get<transcript::op::Kill>(on.body.at(0).body).player.is_event_player);
}

TEST(ParseRecord, RejectsUnknownNamesMissingFieldsAndWrongTypes) {
  for (const char* line : {
           R"({"opp":"kill"})",
           R"({"event":"Hazard.Enterd"})",
           R"({"op":"kill","player":1,"yaw":0})",
           R"({"op":"move","player":1})",
           R"({"op":"move","player":1,"position":[0,0]})",
           R"({"op":"kill","player":1.5})",
           R"({"op":"kill","player":"7"})",
           R"({"op":"kill","player":9007199254740993})",
           R"({"op":"repeat","times":1,"do":[{"op":"kil"}]})",
           R"({"op":"hazard.spawn","id":1,"anchor":{"entity":1,"player":1}})",
           R"({"event":"Packet","payload":"0g"})",
       })
    EXPECT_THROW(parse_line(line), support::InvalidRecordError) << line;
}

}  // namespace
}  // namespace ringfence::test
