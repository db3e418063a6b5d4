#include "command.hpp"
#include "run_helpers.hpp"

namespace ringfence::test {
namespace {

using OutputPaths = TempDirectoryTest;

TEST_F(OutputPaths, NeverReplaceAnInputOrAnotherOutput) {
  const std::string input = "traces/a.jsonl";
  support::write_file(input, band_query);
  fs::create_symlink(input, "link.jsonl");
  for (const auto& arguments : std::vector<std::vector<std::string>>{
           {"run", input, "-o", input},
           {"run", "traces", "-o", "./traces/../traces/a.jsonl"},
           {"show", input, "-o", "link.jsonl"},
           {"shrink", "link.jsonl", "-o", input},
           {"explore", "--from", input, "--summary", input},
           {"run", input, "-o", "new.jsonl", "--junit", "new.jsonl"},
           {"explore", "--out", "both", "--summary", "both"},
       }) {
    const CommandResult result = run_ringfence(arguments);
    EXPECT_EQ(result.status, 2) << testing::PrintToString(arguments);
    EXPECT_THAT(result.err, HasSubstr("this file is also"));
  }
  EXPECT_EQ(read_file(input), band_query);
  EXPECT_EQ(count_files(), 2U);
}

TEST_F(OutputPaths, GetANumberIfAGeneratedNameIsAnInput) {
  const std::string zone = R"({"position":[0,0,0],"radius":1})";
  EXPECT_EQ(
      run_ringfence({"lint", write_input("drive_through-1.jsonl", zone), "--speed=45", "--out=."}).status, 1);
  EXPECT_EQ(read_file("drive_through-1.jsonl"), zone);
  EXPECT_THAT(read_file("drive_through-1-2.jsonl"), HasSubstr("zone.create"));
}

TEST_F(OutputPaths, AreRejectedBeforeAnyWorkIfTheyCannotBeWritten) {
  write_input("file", "");
  for (const auto& arguments : std::vector<std::vector<std::string>>{
           {"conform", "--junit", "file/gate.xml"},
           {"conform", "--pages", "file"},
           {"explore", "--out", "file/findings"},
           {"explore", "--summary", "."},
       }) {
    const CommandResult result = run_ringfence(arguments);
    EXPECT_THAT(result.err, HasSubstr("cannot write the file")) << testing::PrintToString(arguments);
    EXPECT_EQ(result.out, "");
  }
}

TEST_F(OutputPaths, GetTheirDirectoriesCreatedAndKeepTheirLinks) {
  write_input("a.jsonl", band_query);
  fs::create_symlink("new/directory/b.jsonl", "link.jsonl");
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_EQ(run_ringfence({"show", "a.jsonl", "-o", "link.jsonl"}).status, 0);
    EXPECT_TRUE(fs::is_symlink("link.jsonl"));
    EXPECT_EQ(read_file("new/directory/b.jsonl"), band_query);
  }
  fs::create_symlink("loop.jsonl", "loop.jsonl");
  EXPECT_THAT(run_ringfence({"show", "a.jsonl", "-o", "loop.jsonl"}).err, HasSubstr("cannot write the file"));
}

}  // namespace
}  // namespace ringfence::test
