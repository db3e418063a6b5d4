#include "lint_fixture.hpp"

namespace ringfence::test {
namespace {

using PolygonChecks = LintTest;

TEST_F(PolygonChecks, ReportEdgesThatCrossButNotEdgesThatTouch) {
  expect_checks({
      {"shape = 'poly', points = {vec2(0, 0), vec2(8, 8), vec2(8, 0), vec2(0, 24)}", {"self_crossing"}},
      {"shape = 'poly', points = {vec2(0, 0), vec2(4, 0), vec2(4, 4), vec2(2, 0), vec2(0, 4), vec2(0, 0)}",
       {}},
  });
}

TEST_F(PolygonChecks, ReportVertexHeightsWithoutAHeightRange) {
  expect_checks({
      {"shape = 'poly', points = {vec3(0, 0, 30), vec3(4, 0, 30), vec3(0, 4, 31)}", {"no_height_range"}},
      {"shape = 'poly', points = {vec3(0, 0, 30), vec3(4, 0, 30), vec3(0, 4, 31)}, maxZ = 40", {}},
      {"shape = 'poly', points = {vec3(0, 0, 0), vec3(4, 0, 0), vec3(0, 4, 0)}", {}},
  });
}

}  // namespace
}  // namespace ringfence::test
