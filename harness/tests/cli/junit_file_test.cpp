#include "command.hpp"
#include "run_helpers.hpp"

namespace ringfence::test {
namespace {

using JunitFile = TempDirectoryTest;

TEST_F(JunitFile, AnEarlierPassIsReplacedByAnErrorIfTheCommandCannotStart) {
  write_input("H1-a.jsonl", band_query);
  for (const auto& arguments : std::vector<std::vector<std::string>>{
           {"run", "H1-a.jsonl", "--lua-zones", "missing.lua", "--junit", "a.xml"},
           {"run", "H1-a.jsonl", "--timeout", "5", "--junit", "a.xml"},
           {"conform", "H1-a.jsonl", "--baseline", "missing.txt", "--junit", "a.xml"},
           {"conform", "--no-such-option", "--junit", "a.xml"},
       }) {
    ASSERT_EQ(run_ringfence({"run", "H1-a.jsonl", "--junit", "a.xml"}).status, 0);
    EXPECT_EQ(run_ringfence(arguments).status, 2);
    EXPECT_THAT(read_file("a.xml"), HasSubstr(R"(errors="1")")) << testing::PrintToString(arguments);
  }
}

TEST_F(JunitFile, AFailedWriteIsAnError) {
  EXPECT_EQ(run_ringfence({"run", write_input("H1-a.jsonl", band_query), "--junit", "/dev/full"}).status, 2);
}

}  // namespace
}  // namespace ringfence::test
