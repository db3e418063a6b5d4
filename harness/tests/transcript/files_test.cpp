#include "transcript/files.hpp"

#include "test_support.hpp"

namespace ringfence::test {
namespace {

using TranscriptFiles = TempDirectoryTest;

TEST_F(TranscriptFiles, AreFoundInSortedOrderAtAnyDepth) {
  for (const char* path : {"a/z.jsonl", "a/b/c.trace", "a/text/d.txt"}) support::write_file(path, "");
  fs::create_directory_symlink("..", "a/b/parent");
  EXPECT_THAT(transcript::find_transcripts({"missing", "a"}),
              testing::ElementsAre("missing", "a/b/c.trace", "a/z.jsonl"));
  EXPECT_THROW(std::ignore = transcript::find_transcripts({"a", "a/text"}), support::FatalError);
}

TEST_F(TranscriptFiles, GetTheirEncodingFromTheExtension) {
  EXPECT_EQ(transcript::get_encoding("a.trace"), transcript::Encoding::trace);
  EXPECT_EQ(transcript::get_encoding("a.jsonl"), transcript::Encoding::jsonl);
  EXPECT_THROW(std::ignore = transcript::get_encoding("a.json"), support::FatalError);
}

}  // namespace
}  // namespace ringfence::test
