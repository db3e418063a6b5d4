#pragma once

#include <optional>
#include <string_view>

#include "model/prediction_writer.hpp"
#include "model/zone_geometry.hpp"

namespace ringfence::model {

struct QueryOptions {
  ZoneTransform transform{};
  double grace = 0;
  std::optional<double> bucket{};
  std::optional<double> max_age_ms{};
  std::optional<std::int64_t> limit{};
};

/// Parses and validates the JSON operands of one op, in the order of Z11. The first error is the op's result.
/// Parsing continues after it, because a second, different error makes the result depend on that order.
/// Parsed values are valid only if `predict_first_error` then returns false.
class ZoneParser {
 public:
  explicit ZoneParser(PredictionWriter& writer) : writer_(writer) {}

  Zone parse_zone(const Json& json);
  Point parse_point(const Json& json);
  QueryOptions parse_options(const std::optional<Json>& json, const Zone& zone);
  QueryOptions parse_server_options(const std::optional<Json>& json, const Zone& zone);

  /// Records an error, which may also come from a caller's check. `rule` is the rule that requires the check.
  void add_error(std::string_view token, Rule rule = Rule::Z10);
  /// Predicts the first recorded error and returns true, or returns false if there is none.
  bool predict_first_error();

 private:
  /// Returns `convert(field)`, and records the error `token` if `field` is present but `convert` rejects it.
  auto parse_optional(const Json* field, auto convert, std::string_view token);
  Zone parse_definition(const Json& json, int parent_depth);
  void parse_transform(const Json& json, Zone& zone);
  void parse_round(const Json& json, Zone& zone);
  void parse_box(const Json& json, Zone& zone);
  void parse_vertices(const Json& json, Zone& zone);
  void parse_height_range(const Json& json, Zone& zone);
  void parse_children(const Json& json, Zone& zone, int depth);
  void parse_attachment(const Json& json, Zone& zone, bool is_child);

  PredictionWriter& writer_;
  std::string_view first_error_;
  Rule first_error_rule_{};
  /// The rule that orders the errors. Set when a different error follows the first.
  std::optional<Rule> ordering_rule_;
  int combo_depth_ = 0;
};

}  // namespace ringfence::model
