#include "transcript/binary.hpp"

#include <map>

#include "transcript/parse_helpers.hpp"

namespace ringfence::test {
namespace {

using namespace std::string_literals;

TEST(BinaryWriter, TagsEachAnchorAndJsonAlternativeAsDocumented) {
  const auto encode = [](const auto& record) {
    transcript::BinaryWriter writer;
    writer.add(record);
    return std::string(writer.bytes());
  };
  const std::string zero(8, '\0');
  for (const auto& [anchor, bytes] : {std::pair("[0,0,0]"s, std::string(25, '\0')),
                                      {R"({"entity":0})", "\1" + zero},
                                      {R"({"player":"$"})", "\2\1"}}) {
    EXPECT_EQ(
        encode(parse_op(R"({"op":"client.stream","player":"$","present":true,"anchor":)" + anchor + "}")),
        "\x4a\1" + bytes + "\1");
  }
  EXPECT_EQ(encode(parse_op(R"({"op":"zone.bounds","zone":[null,true,0,"a",{}]})")),
            "\x34\4\5\0\0\0"s + "\0"s + "\1\1" + "\2" + zero + "\3\1\0\0\0a"s + "\5\0\0\0\0"s);
}

TEST(BinaryReader, RejectsInvalidEncodingsAndExcessiveLengths) {
  const std::map<std::string, std::string> cases{
      {"boolean of 2", "\x0d\2"},
      {"unknown tag", "\x7f"},
      {"string past the end", "\x20\xff\xff\xff\xff"},
      {"array past the end", "\x34\4\xff\xff\xff\x7f"},
      {"4 million values", "\x34\4\0\0\x40\0"s + std::string(1 << 22, '\0')},
      {"non-canonical NaN", "\2\1\0\0\0\0\0\xf8\x7f\0"s},
      {"invalid UTF-8", "\x20\1\0\0\0\xff"s},
      {"null field", "\x34\0"s},
  };
  for (const auto& [name, bytes] : cases) {
    transcript::BinaryReader reader;
    transcript::Record record;
    reader.open(bytes);
    EXPECT_THROW(reader.read(record), support::InvalidRecordError) << name;
  }
}

}  // namespace
}  // namespace ringfence::test
