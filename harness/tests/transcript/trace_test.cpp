#include "transcript/trace_builder.hpp"

namespace ringfence::test {
namespace {

using namespace std::string_literals;
using support::CorruptTraceError;

std::string decode_trace(const std::string& bytes) {
  return convert_encoding(bytes, transcript::Encoding::jsonl, "x.trace");
}

TEST(Trace, RoundTripsEveryBit) {
  const auto round_trip = [](const std::string& text) {
    return decode_trace(convert_encoding(text, transcript::Encoding::trace));
  };
  const std::string text =
      R"({"op":"move","player":-9007199254740992,"position":[-0.0,5e-324,1.7976931348623157e+308],"yaw":"nan"}
{"t":0.30000000000000004,"event":"Result","value":[null,true,{"a\"\\":"-inf"},"\u001b[31m\u009bé"]}
{"event":"Hazard.Left"}
{"op":"zone.bounds","zone":)" +
      std::string(63, '[') + std::string(63, ']') + "}\n";
  EXPECT_EQ(round_trip(text), text);
  EXPECT_EQ(round_trip(R"({"op":"advance","seconds":-0})"), "{\"op\":\"advance\",\"seconds\":-0.0}\n");
  EXPECT_THAT(round_trip(R"({"event":"Result","value":100000000000000000000})"), HasSubstr("1e+20"));
}

TEST(Trace, IsTruncatedAtEveryShorterLength) {
  const std::string trace = read_sample_trace();
  ASSERT_GT(trace.size(), 100U);
  for (std::size_t size = 1; size < trace.size(); ++size)
    ASSERT_THROW(decode_trace(trace.substr(0, size)), support::TruncatedTraceError) << size;
  EXPECT_THROW(decode_trace(trace + "x"), CorruptTraceError);
}

TEST(Trace, IsCorruptWithAnyBitFlipped) {
  const std::string trace = read_sample_trace();
  for (std::size_t bit = 0; bit < 8 * trace.size(); ++bit) {
    std::string corrupt = trace;
    corrupt[bit / 8] = static_cast<char>(corrupt[bit / 8] ^ (1 << (bit % 8)));
    ASSERT_THROW(decode_trace(corrupt), CorruptTraceError) << bit;
  }
}

TEST(Trace, ValidatesContentThatHasValidChecksums) {
  EXPECT_EQ(decode_trace(build_trace("\x0d\0\7\0\0\0\0\0\0\0"s)), "{\"op\":\"kill\",\"player\":7}\n");
  EXPECT_THROW(decode_trace(build_trace("\x7f")), CorruptTraceError);    // An unknown tag.
  EXPECT_THROW(decode_trace(build_trace("\x0d\1")), CorruptTraceError);  // "$" outside a handler.
  EXPECT_THROW(decode_trace(build_trace("!", 1U << 31)), CorruptTraceError);
  EXPECT_THROW(decode_trace(build_trace("!", 2)), CorruptTraceError);
  EXPECT_NO_THROW(decode_trace(build_trace("!", 1, 1)));
  EXPECT_THROW(decode_trace(build_trace("!", 1, 2)), support::FatalError);
}

}  // namespace
}  // namespace ringfence::test
