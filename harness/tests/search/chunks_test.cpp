#include "search/chunks.hpp"

#include <gtest/gtest.h>

namespace ringfence::search {
namespace {

TEST(Chunks, AreVisitedBackwardWithHalvingSizesWhileTheyAreRemoved) {
  std::string text = "abcde";
  std::vector<std::string> chunks;
  for_each_chunk(text, [&](std::size_t start, std::size_t end) {
    if (chunks.emplace_back(text.substr(start, end - start)) == "bc") text = copy_without(text, start, end);
  });
  EXPECT_EQ(chunks, (std::vector<std::string>{"de", "bc", "a", "e", "d", "a"}));
}

}  // namespace
}  // namespace ringfence::search
