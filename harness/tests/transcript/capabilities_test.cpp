#include "transcript/capabilities.hpp"

#include "transcript/parse_helpers.hpp"

namespace ringfence::test {
namespace {

TEST(Capabilities, AllExcludesOnlyWhatTheCheckersImplement) {
  const auto all = transcript::Capabilities::all();
  EXPECT_EQ(all.ops.size(), std::variant_size_v<transcript::Op::Body::Variant> - 2);
  EXPECT_THAT(all.ops, Not(testing::Contains(testing::AnyOf("expect", "forbid"))));
  EXPECT_THAT(all.config, testing::ElementsAre("firstSerial", "skipLoop", "tickRate", "up"));
  EXPECT_TRUE(all.emits_family(transcript::Family::hook));
}

TEST(Capabilities, FindsTheFirstUnsupportedFeature) {
  const transcript::Capabilities capabilities{.ops = {"config", "repeat"}, .events = {}, .config = {"up"}};
  const auto find = [&](const char* line) { return capabilities.find_unsupported_feature(parse_op(line)); };
  EXPECT_EQ(find(R"({"op":"config","up":"z","ignore":["Zone"]})"), std::nullopt);
  EXPECT_EQ(find(R"({"op":"expect","match":{"event":"Warning"}})"), std::nullopt);
  EXPECT_EQ(find(R"({"op":"config","tickRate":4})"), "config.tickRate");
  EXPECT_EQ(find(R"({"op":"repeat","times":1,"do":[{"op":"hazard.sweep"}]})"), "hazard.sweep");
  EXPECT_FALSE(capabilities.emits_family(transcript::Family::hook));
}

}  // namespace
}  // namespace ringfence::test
