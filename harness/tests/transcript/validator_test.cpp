#include "transcript/validator.hpp"

#include "transcript/parse_helpers.hpp"

namespace ringfence::test {
namespace {

TEST(Validator, RejectsOnlyTheInvalidVariantOfEachOp) {
  // The op has its valid text, which is then replaced by the invalid text.
  const std::vector<std::array<std::string, 3>> cases{
      {R"({"op":"entity.destroy","entity":1})", "1", "0"},
      {R"({"op":"advance","seconds":0})", "0", "-1"},
      {R"({"op":"advance","seconds":0})", "0", R"("nan")"},
      {R"({"op":"repeat","times":1000000,"do":[]})", "1000000", "1000001"},
      {R"({"op":"repeat","times":9,"do":[{"op":"advance","seconds":1e9}]})", "9", "10"},
      {R"({"op":"kill","player":1})", "1", R"("$")"},
      {R"({"op":"on","event":"Hazard.Left","do":[{"op":"hazard.destroy"}]})", "destroy", "sweep"},
      {R"({"op":"on","event":"Hazard.Left","do":[{"op":"leave","player":"$"}]})", "Left", "Retired"},
      {R"({"op":"on","event":"Hazard.Left","do":[{"op":"hazard.stop","hazard":"$"}]})", "Hazard.Left",
       "Zone.Exit"},
      {R"({"op":"on","event":"Zone.Exit","do":[]})", "Zone.Exit", "Effect.Applied"},
      {R"({"op":"zone.bounds","zone":{"shape":"combo","zones":[{"minZ":1}]}})", "minZ", "minz"},
      {R"({"op":"hazard.define","id":1,"outer":{"rate":1}})", "rate", "Rate"},
  };
  for (const auto& [line, valid, invalid] : cases) {
    EXPECT_TRUE(transcript::is_well_formed({parse_op(line)})) << line;
    EXPECT_FALSE(transcript::is_well_formed({parse_op(replace_first(line, valid, invalid))})) << line;
  }
}

TEST(Validator, AcceptsConfigOnlyAsTheFirstOp) {
  const transcript::Op config{transcript::op::Config{}};
  const transcript::Op sweep{transcript::op::HazardSweep{}};
  EXPECT_TRUE(transcript::is_well_formed({config, sweep}));
  EXPECT_FALSE(transcript::is_well_formed({sweep, config}));
}

TEST(Validator, CanAcceptKeysInTheWrongCase) {
  EXPECT_NO_THROW(transcript::Validator(transcript::KeyCasePolicy::accept)
                      .check(parse_op(R"({"op":"zone.bounds","zone":{"minz":1}})")));
}

TEST(RequireAllFields, AllowsOnlyTheTimeReasonAndMessageToBeMissing) {
  for (const char* line : {R"({"event":"Hazard.Retired","serial":1})", R"({"event":"Warning"})",
                           R"({"event":"Result","value":false})"})
    EXPECT_NO_THROW(require_all_fields(parse_event(line))) << line;
  for (const char* line : {R"({"event":"Hazard.Left","serial":1})", R"({"event":"Result"})",
                           R"({"event":"Result","value":1,"error":"a"})"})
    EXPECT_THROW(require_all_fields(parse_event(line)), support::InvalidRecordError) << line;
}

}  // namespace
}  // namespace ringfence::test
