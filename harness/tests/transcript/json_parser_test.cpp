#include "transcript/json_parser.hpp"

#include "test_support.hpp"
#include "transcript/json_writer.hpp"

namespace ringfence::test {
namespace {

TEST(JsonParser, DropsNullMembersAndRetainsNothingFromThePreviousObject) {
  transcript::JsonParser parser;
  EXPECT_EQ(to_json(parser.parse_object(R"({"a":[null,{"b":null},3],"c":null,"d":1})")),
            R"({"a":[null,{},3],"d":1})");
  EXPECT_EQ(to_json(parser.parse_object(R"({"e":[true]})")), R"({"e":[true]})");
}

TEST(JsonParser, RejectsInvalidSyntax) {
  for (const char* text :
       {R"({"a":1,})", R"({"a":1)", R"({"a":nul})", R"({"a":NaN})", R"({"a":1e999})", "{\"a\":\"\xff\"}"})
    EXPECT_THROW(transcript::JsonParser().parse_object(text), transcript::JsonSyntaxError) << text;
  EXPECT_THROW(transcript::JsonParser().parse_object("[1]"), support::InvalidRecordError);
  EXPECT_THAT(
      [] { transcript::JsonParser().parse_object(R"({"a":1} {})"); },
      testing::Throws<transcript::JsonSyntaxError>(testing::Field(&transcript::JsonSyntaxError::offset, 8U)));
}

TEST(JsonParser, RejectsDuplicateKeysInSmallAndLargeObjects) {
  transcript::JsonParser parser;
  std::string members;
  for (int index = 0; index < 20; ++index) {
    members += "\"" + std::to_string(index) + "\":1,";
    EXPECT_NO_THROW(parser.parse_object("{" + members + R"("a":null})"));
    EXPECT_THROW(parser.parse_object("{" + members + R"("0":null})"), support::InvalidRecordError);
  }
}

TEST(JsonParser, LimitsTheDepthTo64) {
  const auto parse_nested = [](std::size_t depth) {
    transcript::JsonParser().parse_object(R"({"a":)" + std::string(depth - 1, '[') +
                                          std::string(depth - 1, ']') + "}");
  };
  EXPECT_NO_THROW(parse_nested(64));
  EXPECT_THROW(parse_nested(65), support::InvalidRecordError);
}

}  // namespace
}  // namespace ringfence::test
