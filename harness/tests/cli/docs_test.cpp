// The examples in the documentation must match the code and its output.

#include "command.hpp"

#include "support/files.hpp"

namespace ringfence::test {
namespace {

using Docs = TempDirectoryTest;

TEST_F(Docs, TheReadmeShowsARealScenarioAndItsRealOutput) {
  write_input("ring.jsonl", read_code_block("README.md", "jsonl"));
  EXPECT_EQ("$ ringfence run ring.jsonl\n" + run_ringfence({"run", "ring.jsonl"}).out,
            read_code_block("README.md", "console"));
}

TEST_F(Docs, TheLibraryGuideShowsAnExampleThatIsBuiltAndRun) {
  EXPECT_EQ(read_code_block("docs/guides/library.md", "cpp"),
            support::read_file(source_directory / "lib/examples/poison_pool.cpp"));
  EXPECT_EQ(read_code_block("docs/guides/library.md", "text"),
            support::read_file(source_directory / "lib/examples/poison_pool.txt"));
}

}  // namespace
}  // namespace ringfence::test
