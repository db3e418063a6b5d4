#include "transcript/match.hpp"

#include <cmath>

#include "transcript/parse_helpers.hpp"

namespace ringfence::test {
namespace {

using transcript::Precision;

TEST(Match, AppliesTheToleranceOfEachPrecision) {
  EXPECT_FALSE(numbers_match(0.0, -0.0, Precision::same_bits));
  EXPECT_TRUE(numbers_match(std::nan(""), -std::nan(""), Precision::same_bits));
  EXPECT_TRUE(numbers_match(1, 1 + 0.9e-9, Precision::within_1e_9));
  EXPECT_FALSE(numbers_match(1, 1 + 1.1e-9, Precision::within_1e_9));
  EXPECT_TRUE(numbers_match(0, 0.9e-4, Precision::float32));
  EXPECT_FALSE(numbers_match(0, 1.1e-4, Precision::float32));
  EXPECT_TRUE(numbers_match(1e6, 1e6 + 0.9, Precision::float32));
  EXPECT_FALSE(numbers_match(1e6, 1e6 + 1.1, Precision::float32));
  EXPECT_FALSE(numbers_match(HUGE_VAL, 1e308, Precision::float32));
}

TEST(Match, ComparesOnlyTheExpectedFields) {
  const transcript::Event actual =
      parse_event(R"({"t":1,"event":"Result","value":{"ids":[1,2],"min":{"x":1,"y":2,"z":3}}})");
  for (const auto& [expected, is_match] : {
           std::pair(R"({"event":"Result"})", true),
           {R"({"t":1,"event":"Result","value":{"ids":[1,2]}})", true},
           {R"({"event":"Result","value":{"min":[1,2,3]}})", true},
           {R"({"event":"Result","value":{"min":[1,2,4]}})", false},
           {R"({"event":"Result","value":{"ids":[1]}})", false},
           {R"({"event":"Result","value":{"max":1}})", false},
           {R"({"event":"Result","error":"a"})", false},
           {R"({"t":2,"event":"Result"})", false},
           {R"({"event":"Warning"})", false},
       })
    EXPECT_EQ(matches(parse_event(expected), actual, Precision::same_bits), is_match) << expected;
}

}  // namespace
}  // namespace ringfence::test
