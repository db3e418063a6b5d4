#include "generate/generator.hpp"
#include "targets/library_target.hpp"
#include "view/page_data.hpp"

namespace ringfence::test {
namespace {

TEST(TimelineBuilder, ReportsConsecutiveMissesByHeightOnce) {
  const PageData page = render_page_data(thin_ring + move_and_advance("[8,7,0]") +
                                         move_and_advance("[10,7,0]") + move_and_advance("[10.5,7,0]"));
  EXPECT_THAT(
      page.get_explanations("hazard 1: player 7 missed by height"),
      ElementsAre(
          "10.00 from the anchor, between radii 9.00 and 11.00; 7.00 above it, height limit 6.00; the "
          "segment came from 8.00 and missed the band."));
}

TEST(TimelineBuilder, MatchesAndExplainsEveryEventOfGeneratedRecordings) {
  const generate::GeneratorOptions options{.include_stress_scenarios = false};
  std::size_t entry_count = 0;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    const std::vector<transcript::Record> ops = to_records(generate_scenario(seed, options));
    std::ostringstream recording;
    transcript::MemorySource source(ops, "generated");
    std::ignore = targets::run_on_library(
        source, {.sinks = {make_writer(recording, transcript::Encoding::jsonl).get()}});
    std::istringstream in;
    const view::ViewInput input{
        .name = "generated",
        .open =
            [&] { return transcript::make_reader(in = std::istringstream(recording.str()), "generated"); },
        .event_origin = check::EventOrigin::log};
    const PageData page = render_page_data(input);

    for (const std::string& explanation : page.get_explanations(""))
      EXPECT_THAT(explanation, Not(testing::AnyOf(HasSubstr("The library has not"),
                                                  HasSubstr("The library emits"), HasSubstr("No op "))));
    EXPECT_THAT(page.get_explanations("Hazard.Entered"),
                testing::Each(Not(testing::AnyOf(HasSubstr("missed"), HasSubstr("dead")))));
    EXPECT_THAT(page.get_explanations("Zone.Enter"),
                testing::Each(testing::AnyOf(testing::StartsWith("Inside"),
                                             testing::ContainsRegex("came from .* and passed through it"))));
    EXPECT_THAT(page.get_explanations("Zone.Exit"), testing::Each(Not(testing::StartsWith("Inside"))));
    entry_count +=
        page.get_explanations("Hazard.Entered").size() + page.get_explanations("Zone.Enter").size();
  }
  EXPECT_GT(entry_count, 100U);
}

}  // namespace
}  // namespace ringfence::test
