#include "lint_fixture.hpp"

namespace ringfence::test {
namespace {

using ValidationErrors = LintTest;

TEST_F(ValidationErrors, ReportEachInvalidZoneField) {
  expect_checks({
      {"shape = 'spere', position = centre, radius = 1", {"unknown_shape"}},
      {"position = vec2(1, 2), radius = 2001, maxHeight = 0",
       {"invalid_position", "invalid_radius", "invalid_max_height"}},
      {"position = centre, radius = 2000, maxHeight = 2000", {}},
      {"position = centre, radius = 0/0", {"invalid_radius"}},
      {"position = centre, radius = '5'", {"invalid_radius"}},
      {"shape = 'sphere', position = centre, radius = 1, maxHeight = 1", {"max_height_unsupported"}},
      {"shape = 'box', position = centre, size = vec3(1, 4001, 1), rotation = true",
       {"invalid_rotation", "invalid_size"}},
      {"shape = 'poly', points = {vec2(0, 0), {x = 1}, vec2(0, 1)}", {"invalid_points"}},
      {"shape = 'poly', points = make_ring(512)", {}},
      {"shape = 'poly', points = make_ring(513)", {"too_many_points"}},
      {"shape = 'poly', points = {vec2(0, 0), vec2(1, 1), vec2(2, 2)}", {"degenerate_polygon"}},
      {"shape = 'poly', points = square, minZ = 5, maxZ = 4", {"invalid_height_range"}},
      {"{id = 'a', position = centre}", {"invalid_radius"}},
  });
}

TEST_F(ValidationErrors, ReportAMissingShapeOnce) {
  expect_checks({{"position = centre, size = cube", {"invalid_radius"}}});
}

TEST_F(ValidationErrors, ReportInvalidCombos) {
  expect_checks({
      {"shape = 'combo', zones = {}", {"invalid_zones"}},
      {"shape = 'combo', zones = make_list(64, make_disc)", {}},
      {"shape = 'combo', zones = make_list(65, make_disc)", {"too_many_zones"}},
      {"make_combo(make_combo(make_combo(make_combo(make_disc()))))", {}},
      {"make_combo(make_combo(make_combo(make_combo(make_combo(make_disc())))))", {"zone_nesting_too_deep"}},
      {"make_combo({position = centre, radius = 1, attach = {entity = 1}})", {"invalid_attach"}},
  });
}

TEST_F(ValidationErrors, LocateEachInvalidChild) {
  const lint::LintResult result =
      lint_table("shape = 'combo', zones = {make_disc(), 7, {position = centre}}");
  ASSERT_THAT(get_checks(result), ElementsAre("invalid_definition", "invalid_radius"));
  EXPECT_EQ(result.findings[0].location.path, "return.zones[2]");
  EXPECT_EQ(result.findings[1].location.path, "return.zones[3]");
}

TEST_F(ValidationErrors, ReportAnInvalidOrMissingZoneId) {
  expect_checks({
      {"id = 'no spaces', position = centre, radius = 1", {"invalid_id"}},
      {"{id = 'a', position = centre, radius = 1}, make_disc()", {"invalid_id"}},
  });
}

TEST_F(ValidationErrors, ReportEachInvalidHazardField) {
  expect_checks({
      {"Id = 256, Inner = true, Outer = 1, Height = -1, Duration = 'long'",
       {"invalid_id", "invalid_radius", "invalid_height", "invalid_duration"}},
      {"Id = 1, Inner = 1", {"outer_required"}},
      {"[300] = {Outer = 1}", {"invalid_id"}},
      {"Id = 256, Inner = 7, Outer = 5", {"invalid_id", "touches_nobody"}},
  });
}

}  // namespace
}  // namespace ringfence::test
