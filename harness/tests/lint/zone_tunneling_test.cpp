#include "lint_fixture.hpp"
#include "tunneling_cases.hpp"

namespace ringfence::test {
namespace {

using ZoneTunneling = LintTest;

TEST_F(ZoneTunneling, IsReportedOnceAPlayerCoversTheWidthBetweenPolls) {
  for (const char* fields : zones_of_width_3) {
    expect_checks({{fields, {}}}, {.speed = 29});
    expect_checks({{fields, {"drive_through"}}}, {.speed = 31});
  }
}

TEST_F(ZoneTunneling, UsesTheFarPollPeriodForADistantZone) {
  expect_checks({{zone_of_width_20, {}}}, {.speed = 100});
  const lint::LintResult result = lint_table(zone_of_width_20, {.speed = 150});
  ASSERT_THAT(get_checks(result), ElementsAre("drive_through"));
  const auto assertions = get_scenario_ops<transcript::op::Expect>(result);
  ASSERT_THAT(assertions, SizeIs(1));
  EXPECT_EQ(assertions[0].within, 0.5);
  EXPECT_THAT(get_scenario_ops<transcript::op::Move>(result), SizeIs(5));
}

TEST_F(ZoneTunneling, OmitsOtherMistakesFromTheScenario) {
  lint::LintResult result = lint_table("position = centre, radius = 1.5, minz = 0", {.speed = 31});
  ASSERT_THAT(get_checks(result), ElementsAre("ignored_key", "drive_through"));
  result.findings.erase(result.findings.begin());
  EXPECT_EQ(get_scenario_ops<transcript::op::ZoneCreate>(result).at(0).zone.find("minz"), nullptr);
}

TEST_F(ZoneTunneling, ExcludesCoveredChildrenCornersSelfAttachedZonesAndCrossings) {
  expect_checks(
      {
          {"shape = 'combo', zones = {{position = centre, radius = 9}, make_disc()}", {}},
          {"shape = 'poly', points = {vec2(0, 0), vec2(1, 0), vec2(90, 0), vec2(90, 90)}", {}},
          {"position = centre, radius = 1, attach = {entity = 0}", {}},
          {"position = centre, radius = 1, crossings = true", {}},
      },
      {.speed = 45});
}

}  // namespace
}  // namespace ringfence::test
