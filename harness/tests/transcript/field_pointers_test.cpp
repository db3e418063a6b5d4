#include "transcript/field_pointers.hpp"

#include "transcript/json_writer.hpp"
#include "transcript/parse_helpers.hpp"

namespace ringfence::test {
namespace {

TEST(FieldPointers, PointIntoTheOpInFieldOrder) {
  transcript::Op op = parse_op(R"({"op":"hazard.spawn","id":1,"anchor":[0,0,0],"duration":0})");
  const transcript::FieldPointers pointers = collect_field_pointers(op);
  EXPECT_EQ(pointers.points.size(), 1U);
  EXPECT_EQ(pointers.anchors.size(), 1U);
  for (double value = 1; double* number : pointers.doubles) *number = value++;
  EXPECT_EQ(to_json(op), R"({"op":"hazard.spawn","id":1,"anchor":[1,2,3],"duration":4})");
}

TEST(FieldPointers, ListJsonValuesInPreOrderAndOmitNestedOps) {
  transcript::Op bounds = parse_op(R"({"op":"zone.bounds","zone":{"a":[1],"b":true}})");
  std::vector<std::string> values;
  for (const transcript::Json* value : collect_field_pointers(bounds).values)
    values.push_back(to_json(*value));
  EXPECT_THAT(values, testing::ElementsAre(R"({"a":[1],"b":true})", "[1]", "1", "true"));
  transcript::Op repeat = parse_op(R"({"op":"repeat","times":1,"do":[{"op":"kill","player":1}]})");
  EXPECT_THAT(collect_field_pointers(repeat).players, testing::IsEmpty());
}

TEST(FieldPointers, RemoveOptionalFieldCountsOnlyPresentFields) {
  transcript::Op op = parse_op(R"({"op":"join","player":1,"name":"a","bucket":2})");
  EXPECT_FALSE(remove_optional_field(op, 2));
  EXPECT_TRUE(remove_optional_field(op, 1));
  EXPECT_EQ(to_json(op), R"({"op":"join","player":1,"name":"a"})");
}

}  // namespace
}  // namespace ringfence::test
