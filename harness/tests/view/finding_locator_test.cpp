#include "view/page_data.hpp"

namespace ringfence::test {
namespace {

TEST(FindingLocator, ExplainsAMissingEntryByTheNearestSweep) {
  const std::string expect = R"({"op":"expect","match":{"event":"Hazard.Entered","player":7}})";
  EXPECT_THAT(
      render_page_data(thin_ring + expect + "\n" + move_and_advance("[8.5,0,0]") +
                       move_and_advance("[3,0,0]"))
          .get_explanations("missed expectation"),
      ElementsAre(
          "The nearest sweep was at 0.25 s. 8.50 from the anchor, inner radius 9.00; the segment came from "
          "8.00 and missed the band."));
}

}  // namespace
}  // namespace ringfence::test
