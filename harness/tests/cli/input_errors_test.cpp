// The text of the errors for invalid transcripts. tests/transcript/ checks what is accepted and rejected.

#include "transcript/limits.hpp"
#include "transcript/trace_builder.hpp"

namespace ringfence::test {
namespace {

using namespace std::string_literals;

std::string get_read_error(const std::string& bytes, const std::string& name = "input") {
  try {
    return "no error: " + convert_encoding(bytes, transcript::Encoding::jsonl, name);
  } catch (const support::FatalError& error) {
    return error.what();
  }
}

TEST(JsonlErrors, NameTheLineTheCauseAndTheNearestName) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"({"op":"mvoe"})", R"(unknown op "mvoe"; did you mean "move"?)"},
      {R"({"op":"sweep"})", R"(did you mean "hazard.sweep"?)"},
      {R"({"event":"Hazard.Enterd"})", R"(did you mean "Hazard.Entered"?)"},
      {R"({"opp":"kill"})", R"(did you mean "op"?)"},
      {R"({"op":"move","player":1,"postion":[0,0,0]})",
       R"(move: unknown field "postion"; did you mean "position"?)"},
      {R"({"op":"move","player":1})", R"(missing field "position")"},
      {R"({"op":"move","player":1,"position":[0,0]})", R"("position": must be a point)"},
      {R"({"op":"kill","player":1.5})", "must be an integer"},
      {R"({"op":"kill","player":"7"})", "must be an integer"},
      {R"({"op":"kill","player":9007199254740993})", "must be an integer"},
      {R"({"op":"kill","player":1,"player":2})", R"(duplicate key "player")"},
      {R"({"op":"advance","seconds":1,"seconds":null})", R"(duplicate key "seconds")"},
      {R"({"op":"zone.bounds","zone":{"radius":null,"radius":1}})", R"(duplicate key "radius")"},
      {R"({"op":"kill","player":"$"})", R"("$" is valid only in the handler)"},
      {R"({"op":"entity.destroy","entity":0})", "must be from 1 to"},
      {R"({"op":"advance","seconds":-1})", "must be from 0 to 1000000000, not -1"},
      {R"({"op":"advance","seconds":"nan"})", "must be from 0 to"},
      {R"({"op":"advance","seconds":1e999})", "too large"},
      {R"({"op":"repeat","times":10,"do":[{"op":"advance","seconds":1e9}]})", "9e9 seconds"},
      {R"({"op":"repeat","times":1000001,"do":[]})", "must be from 0 to 1000000"},
      {R"({"op":"repeat","times":1,"do":[{"op":"kil"}]})",
       R"("do": item 1: unknown op "kil"; did you mean "kill"?)"},
      {R"({"op":"on","event":"Hazard.Left","do":[{"op":"hazard.sweep"}]})", "cannot contain hazard.sweep"},
      {R"({"op":"on","event":"Hazard.Retired","do":[{"op":"leave","player":"$"}]})", R"("$" is valid only)"},
      {R"({"op":"on","event":"Zone.Exit","do":[{"op":"hazard.stop","hazard":"$"}]})", R"("$" is valid only)"},
      {R"({"op":"config"})", "config must be the first op"},
      {R"({"op":"hazard.spawn","id":1,"anchor":{"entity":1,"player":1}})", "must be a point"},
      {R"({"op":"zone.bounds","zone":{"shape":"combo","zones":[{"minz":1}]}})", R"(did you mean "minZ"?)"},
      {R"({"op":"hazard.define","id":1,"outer":{"Rate":1}})", R"(did you mean "rate"?)"},
      {R"({"event":"Packet","payload":"0g"})", "pairs of hex digits"},
      {R"({"op":"hazard.sweep"} {"op":"hazard.sweep"})", "unexpected text after the object"},
      {R"({"op":"hazard.sweep",})", "bad JSON"},
      {R"({"op":"hazard.sweep")", "bad JSON"},
      {R"({"op":"config","skipLoop":nul})", "bad JSON"},
      {R"({"op":"advance","seconds":NaN})", R"(write "nan")"},
      {"{\"op\":\"hazard.sweep\"}\r{\"op\":\"hazard.sweep\"}", "CR alone"},
      {"[1]", "one JSON object"},
      {"{\"op\":\"\xff\"}", "not UTF-8"},
      {"// a\r{\"op\":\"hazard.sweep\"}", "CR alone"},
      {R"({"op":"zone.bounds","zone":)" + std::string(64, '[') + std::string(64, ']') + "}", "64 levels"},
      {"//" + std::string(transcript::max_line_size, ' ') + ".", "longer than 16 MiB"},
  };
  for (const auto& [line, cause] : cases) {
    EXPECT_THAT(get_read_error("{\"op\":\"hazard.sweep\"}\n\n" + line + "\n"),
                AllOf(testing::StartsWith("input:3: "), HasSubstr(cause)));
  }
}

TEST(TraceErrors, NameTheByteOffsetOfTheDamage) {
  const std::string trace = read_sample_trace();
  for (std::size_t index = 0; index < trace.size(); ++index) {
    std::string corrupt = trace;
    corrupt[index] ^= 1;
    ASSERT_THAT(get_read_error(corrupt, "x.trace"), HasSubstr("x.trace: corrupt at byte")) << index;
    if (index == 0) continue;
    ASSERT_THAT(get_read_error(trace.substr(0, index), "x.trace"), HasSubstr("x.trace: truncated at byte"))
        << index;
  }
}

TEST(TraceErrors, NameTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {read_sample_trace() + "x", "unexpected data after the end marker"},
      {build_trace("\x0d\2"), "a boolean or an enumerator is out of range"},
      {build_trace("\x0d\1"), R"("$" is valid only)"},
      {build_trace("\x7f"), "unknown tag"},
      {build_trace("\x20\xff\xff\xff\xff"), "runs past the end"},
      {build_trace("\x34\4\xff\xff\xff\x7f"), "runs past the end"},
      {build_trace("\x34\4\0\0\x40\0"s + std::string(1 << 22, '\0')), "2 million values"},
      {build_trace("!", 1U << 31), "more than 64 MiB"},
      {build_trace("!", 2), "does not decompress"},
      {build_trace("!", 1, 2), "needs format version 2, from Ringfence 9.9.9"},
  };
  for (const auto& [trace, cause] : cases) EXPECT_THAT(get_read_error(trace), HasSubstr(cause));
}

}  // namespace
}  // namespace ringfence::test
