#include "lint_fixture.hpp"

namespace ringfence::test {
namespace {

class IgnoredKeys : public LintTest {
 protected:
  const std::string box = "shape = 'box', position = centre, size = cube, ";
  const std::string polygon = "shape = 'poly', points = square, ";
};

TEST_F(IgnoredKeys, ExcludeKeysThatBelongToTheGame) {
  expect_checks(
      {{box + "label = 'Shop', job = 'police', event = 'open', color = {1, 2}, onEnter = print", {}}});
}

TEST_F(IgnoredKeys, IncludeMisspellings) {
  expect_checks({
      {polygon + "minz = 1", {"ignored_key"}},
      {polygon + "max_z = 1", {"ignored_key"}},
      {box + "enterevent = 'a'", {"ignored_key"}},
      {box + "hysterisis = 1", {"ignored_key"}},
      {polygon + "attach = {entity = 1, followheading = true}", {"ignored_key"}},
      {"type = 'sphere', position = centre, radius = 1", {"ignored_key"}},
      {"Outer = 1, height = 2, Weight = 3, Damage = 4", {"ignored_key"}},
  });
}

TEST_F(IgnoredKeys, IncludeKeysThatTheShapeDoesNotUse) {
  expect_checks({
      {box + "heading = 90", {"ignored_key"}},
      {box + "minZ = 1", {"ignored_key"}},
      {polygon + "thickness = 4", {"ignored_key"}},
      {polygon + "rotation = 30", {"ignored_key"}},
      {polygon + "rotation = 30, attach = {entity = 1}", {}},
  });
}

TEST_F(IgnoredKeys, IncludeServiceKeysOfTheWrongTypeOrOnAChild) {
  expect_checks({
      {box + "hysteresis = '2'", {"ignored_key"}},
      {box + "exitEvent = print", {"ignored_key"}},
      {"make_combo({position = centre, radius = 1, enterEvent = 'a'})", {"ignored_key"}},
  });
}

}  // namespace
}  // namespace ringfence::test
