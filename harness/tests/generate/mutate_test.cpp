#include "generate/mutate.hpp"

#include <gtest/gtest.h>

#include "transcript/json_writer.hpp"
#include "transcript/validator.hpp"

namespace ringfence::generate {
namespace {

TEST(Mutate, IsDeterministicAndWellFormedAndUsuallyChangesTheScenario) {
  const GeneratorOptions options{.include_stress_scenarios = false};
  int changed_count = 0;
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    const Ops original = generate_scenario(seed, options);
    const Ops mutant = mutate(original, seed, options);
    EXPECT_TRUE(is_well_formed(mutant)) << seed;
    EXPECT_EQ(to_jsonl(mutant), to_jsonl(mutate(original, seed, options))) << seed;
    if (to_jsonl(mutant) != to_jsonl(original)) ++changed_count;
  }
  EXPECT_GE(changed_count, 40);
}

TEST(InjectInvalidValue, ChangesAPositionButNotTheDurationOfAnAdvance) {
  const Ops original{{op::Move{{1}, {1, 2, 3}}}, {op::Advance{1}}};
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Rng rng(seed);
    Ops ops = original;
    for (Op& op : ops) inject_invalid_value(op, rng);
    EXPECT_NE(to_jsonl(ops), to_jsonl(original)) << seed;
    EXPECT_EQ(ops.back().get<op::Advance>()->seconds, 1) << seed;
  }
}

TEST(Splice, NeverPutsAConfigAfterAnotherOp) {
  const Ops ops{{op::Config{.skip_loop = true}}, {op::HazardSweep{}}};
  std::set<std::size_t> sizes;
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    const Ops spliced = splice(ops, ops, seed);
    EXPECT_TRUE(is_well_formed(spliced)) << seed;
    sizes.insert(spliced.size());
  }
  EXPECT_EQ(sizes, (std::set<std::size_t>{0, 1, 2, 3}));
}

TEST(GenerateAround, LengthDoesNotGrowWithTheBase) {
  const GeneratorOptions options{.include_stress_scenarios = false};
  Ops base{{op::HazardDefine{.id = 77, .outer = 5}}, {op::Join{{1}}}};
  base.resize(5000, {op::Advance{0.125}});
  int with_definition_count = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Ops ops = generate_around(base, seed, options);
    EXPECT_TRUE(is_well_formed(ops)) << seed;
    EXPECT_LT(ops.size(), 500U) << seed;
    if (to_jsonl(ops).find(to_jsonl(Ops{base.front()})) != std::string::npos) ++with_definition_count;
  }
  EXPECT_GE(with_definition_count, 18);  // A mutation may remove it.
}

}  // namespace
}  // namespace ringfence::generate
