#include "lint_fixture.hpp"

namespace ringfence::test {
namespace {

using DefinitionSet = LintTest;

TEST_F(DefinitionSet, ReportsBudgetsOnlyAboveTheLimits) {
  expect_checks(
      {{make_fields_at_limits(), {}}, {make_fields_over_limits(), {"zone_limit", "vertex_budget"}}});
}

TEST_F(DefinitionSet, ReportsTheSecondHazardWithAnId) {
  const lint::LintResult result = lint_table("{id = 1, outer = 1}, {id = 1, outer = 2}");
  ASSERT_THAT(get_checks(result), ElementsAre("already_defined"));
  EXPECT_EQ(result.findings[0].location.path, "return[2]");
}

TEST_F(DefinitionSet, LetsAClientVisualShareItsHazardsId) {
  expect_checks({{"{Id = 1, Outer = 1}, {Id = 1, Outer = 1, Create = print}", {}}});
}

}  // namespace
}  // namespace ringfence::test
