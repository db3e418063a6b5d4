#include "view/page_data.hpp"

namespace ringfence::test {
namespace {

TEST(Explanations, GiveTheDistanceAndRadiiOfAHazard) {
  EXPECT_THAT(
      render_page_data(thin_ring + move_and_advance("[12,0,0]")).get_explanations("Hazard.Entered"),
      ElementsAre(
          "12.00 from the anchor, outer radius 11.00; the segment came from 8.00 and crossed the band."));
  const PageData boundary_page =
      render_page_data(thin_ring + move_and_advance("[0,0,11]") + move_and_advance("[0,0,11.0004]"));
  EXPECT_THAT(
      boundary_page.get_explanations("Hazard.Entered"),
      ElementsAre("11.00 from the anchor, between radii 9.00 and 11.00; the segment came from 8.00."));
  EXPECT_THAT(boundary_page.get_explanations("Hazard.Left"),
              ElementsAre("11.0004 from the anchor, outer radius 11.0000; the segment came from 11.00."));
}

TEST(Explanations, GiveTheCauseOfAnExitWithoutMovement) {
  const auto explain_exit_after = [](const std::string& op) {
    return render_page_data(thin_ring + move_and_advance("[10,0,0]") + op + "\n" + R"({"op":"hazard.sweep"})")
        .get_explanations("Hazard.Left");
  };
  EXPECT_THAT(explain_exit_after(R"({"op":"hazard.stop","hazard":"ring"})"),
              ElementsAre("The hazard retired with the player inside (H18)."));
  EXPECT_THAT(explain_exit_after(R"({"op":"leave","player":7})"),
              ElementsAre("The player's session ended (H17)."));
  EXPECT_THAT(explain_exit_after(R"({"op":"kill","player":7})"),
              ElementsAre("The player was dead or had no position at this sweep."));
  EXPECT_THAT(explain_exit_after(R"({"op":"teleport","player":7,"position":[2,0,0]})"),
              ElementsAre("2.00 from the anchor, inner radius 9.00; only this point was tested."));
}

TEST(Explanations, GiveTheDistanceToAZoneEvenWithoutAnEvent) {
  const PageData page = render_page_data(R"({"op":"join","player":7,"position":[9,0,0]}
{"op":"zone.create","player":7,"owner":"o","zone":{"id":"z","position":[0,0,0],"radius":5,"hysteresis":2,"enterEvent":"in"}}
{"op":"zone.poll","player":7}
)" + move_and_advance("[5,0,0]") + move_and_advance("[7,0,0]") +
                                         move_and_advance("[8,0,10]") + R"(
{"op":"zone.contains","zone":{"shape":"sphere","position":[0,0,0],"radius":1},"point":[0,0,-2.5],"options":{"grace":1}})");
  EXPECT_THAT(page.get_explanations("Zone.Enter"),
              ElementsAre("Inside the zone; the player came from 4.00 outside."));
  EXPECT_THAT(page.get_explanations("z: player 7 exited, with no event"),
              ElementsAre("5.00 outside the zone, hysteresis 2.00; the player came from 2.00 outside."));
  EXPECT_THAT(page.get_explanations("Result value=false"), ElementsAre("1.50 below the zone, grace 1.00."));
}

TEST(Explanations, GiveBothEndsOfASweptSpanAndOfACrossing) {
  const PageData page =
      render_page_data(R"({"op":"hazard.define","id":1,"inner":{"rate":80},"outer":{"base":1,"rate":80}}
{"op":"hazard.swept","id":1}
{"op":"join","player":7,"position":[-6,0,0]}
{"op":"zone.create","player":7,"owner":"o","zone":{"id":"z","position":[-6,9,0],"radius":1,"enterEvent":"in","exitEvent":"out"}}
{"op":"zone.crossings","player":7,"owner":"o","handle":1}
{"op":"hazard.spawn","id":1,"anchor":[0,0,0]}
)" + move_and_advance("[-5,0,0]") +
                       move_and_advance("[-5,0,0]") + move_and_advance("[-7,18,0]"));
  EXPECT_THAT(page.get_explanations("Hazard.Entered").front(),
              "5.00 from the anchor, inner radius 10.00; the span began 6.00 from the anchor, outer radius "
              "1.00. The band intersected the player during the span (H23).");
  const auto crossed =
      ElementsAre("8.06 outside the zone; the player came from 8.06 outside and passed through it (S13).");
  EXPECT_THAT(page.get_explanations("Zone.Enter"), crossed);
  EXPECT_THAT(page.get_explanations("Zone.Exit"), crossed);
}

}  // namespace
}  // namespace ringfence::test
