#include "report/finding_file.hpp"

#include "run_helpers.hpp"

namespace ringfence::test {
namespace {

TEST(FindingFile, IsTheScenarioUnderCommentsThatDescribeTheFinding) {
  const Ops ops = parse_jsonl_ops(band_query);
  const Finding finding{.kind = Finding::Kind::fault, .check_id = "crash", .actual = {"two\nlines"}};
  const std::string text = report::format_finding_file(ops, finding, {"a comment"});
  EXPECT_THAT(text, AllOf(testing::StartsWith("// Finding:  crash"),
                          testing::EndsWith("// a comment\n" + to_jsonl(ops))));
  EXPECT_EQ(normalize_jsonl(text), to_jsonl(ops));
}

}  // namespace
}  // namespace ringfence::test
