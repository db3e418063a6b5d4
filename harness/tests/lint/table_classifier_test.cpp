#include "lint_fixture.hpp"

namespace ringfence::test {
namespace {

using TableClassifier = LintTest;

TEST_F(TableClassifier, TreatsOuterOnAZoneAsTheGamesKey) {
  const lint::LintResult result = lint_table("position = centre, radius = 5, outer = 7");
  EXPECT_THAT(get_checks(result), IsEmpty());
  EXPECT_EQ(result.zone_count, 1U);
  EXPECT_EQ(result.hazard_count, 0U);
}

TEST_F(TableClassifier, InfersAnIncompleteItemsKindFromItsList) {
  const lint::LintResult result = lint_text("a.json", R"([{"id":1,"outer":2},{"id":2}])");
  EXPECT_THAT(get_checks(result), ElementsAre("outer_required"));
  EXPECT_THAT(result.findings, ElementsAre(is_located_at("a.json", 1, "[1]")));
}

}  // namespace
}  // namespace ringfence::test
