#include "transcript/validator.hpp"

#include <fmt/core.h>

#include "support/errors.hpp"
#include "support/suggestions.hpp"
#include "support/text.hpp"
#include "transcript/definition_keys.hpp"
#include "transcript/limits.hpp"

namespace ringfence::transcript {
namespace {

constexpr Range integer_range{-max_integer, max_integer};

[[noreturn]] void throw_range_error(auto number, Range range) {
  throw support::InvalidRecordError(
      fmt::format("must be from {} to {}, not {}", range.min, range.max, number));
}

void check_key_case(const Json& json, Keys known_keys) {
  if (const auto* items = json.get<Json::Array>()) {
    for (const Json& item : *items) check_key_case(item, known_keys);
  }
  const auto* members = json.get<Json::Object>();
  if (members == nullptr) return;
  for (const auto& [key, value] : *members) {
    for (const std::string_view name : known_keys) {
      if (key == name) {
        check_key_case(value, get_nested_keys(name));
      } else if (support::equal_ignoring_case(key, name)) {
        throw support::InvalidRecordError(fmt::format("the key {} would be ignored; did you mean \"{}\"?",
                                                      support::quote_string(key), name));
      }
    }
  }
}

/// Checks one record. `handler_topic` is the event of the enclosing `on`, if there is one.
class RecordValidator {
 public:
  explicit RecordValidator(KeyCasePolicy key_case_policy, std::optional<op::Topic> handler_topic = {})
      : key_case_policy_(key_case_policy), handler_topic_(handler_topic) {}

  void check(const Event& event) const { check_fields(event.body); }

  void check(const Op& op) const {
    check_fields(op.body);
    if (const auto* stop = op.get<op::HazardStop>(); stop != nullptr && stop->hazard == event_hazard_label) {
      if (!handler_topic_ || *handler_topic_ >= op::Topic::zone_enter)
        throw support::InvalidRecordError(
            R"(hazard.stop: "$" is valid only in the handler of a Hazard event)");
    }
    if (const auto* spawn = op.get<op::HazardSpawn>(); spawn != nullptr && spawn->as == event_hazard_label) {
      throw support::InvalidRecordError(
          R"(hazard.spawn: "$" refers to the hazard of the event being handled, so it cannot be a label)");
    }
    if (const auto* on = op.get<op::On>(); on != nullptr && on->event > op::Topic::zone_exit)
      throw support::InvalidRecordError(R"(on: "event": must be a Hazard or a Zone event)");
    if (const Ops* nested = op.nested()) check_nested(op, *nested);
  }

 private:
  void check_nested(const Op& outer, const Ops& ops) const {
    const auto* on = outer.get<op::On>();
    for (const Op& inner : ops) {
      const bool is_forbidden = inner.is<op::Config, op::On, op::Repeat>() || inner.is_assertion() ||
                                inner.is_recorded_callback() ||
                                (inner.is<op::Advance>() && !outer.is<op::Repeat>()) ||
                                (on != nullptr && inner.is<op::HazardSweep, op::ZonePoll>());
      if (is_forbidden)
        throw support::InvalidRecordError(
            fmt::format(R"({}: "do" cannot contain {})", outer.name(), inner.name()));
      RecordValidator(key_case_policy_, on != nullptr ? std::optional(on->event) : std::nullopt).check(inner);
    }
  }

  template <class... Ts>
  void check_fields(const std::variant<Ts...>& body) const {
    std::visit(
        [this]<class T>(const T& record) {
          T::describe([&](std::string_view name, auto member, auto... constraint) {
            this->check_field(T::kind.name, name, record.*member, constraint...);
          });
        },
        body);
  }

  template <class T, class... Constraint>
  void check_field(std::string_view kind, std::string_view name, const T& value,
                   Constraint... constraint) const {
    try {
      if constexpr (is_optional<T>) {
        if (value) check(*value, constraint...);
      } else {
        check(value, constraint...);
      }
    } catch (const support::InvalidRecordError& error) {
      throw support::InvalidRecordError(fmt::format("{}: \"{}\": {}", kind, name, error.what()));
    }
  }

  /// The other types have no constraint.
  static void check(const auto& /*value*/) {}

  static void check(double number, Range range) {
    const bool is_in_range = number >= range.min && number <= range.max;  // False for NaN.
    if (!is_in_range) throw_range_error(number, range);
  }

  static void check(std::int64_t number, Range range = integer_range) {
    if (number < static_cast<std::int64_t>(range.min) || number > static_cast<std::int64_t>(range.max))
      throw_range_error(number, range);
  }

  static void check(const std::vector<double>& numbers, Range range) {
    for (const double number : numbers) check(number, range);
  }

  void check(const Json& json, JsonSchemaKind schema) const {
    if (key_case_policy_ == KeyCasePolicy::accept) return;
    const std::array<Keys, 4> known_keys{zone_keys, point_keys, option_keys, curve_keys};
    check_key_case(json, known_keys.at(static_cast<std::size_t>(schema)));
  }

  void check(const PlayerRef& player) const {
    check(player.id);
    const bool event_has_player = handler_topic_ && handler_topic_ != op::Topic::hazard_spawned &&
                                  handler_topic_ != op::Topic::hazard_retired;
    if (player.is_event_player && !event_has_player)
      throw support::InvalidRecordError(R"("$" is valid only in the handler of an event that has a player)");
  }

  void check(const Anchor& anchor) const {
    if (const auto* entity = std::get_if<EntityRef>(&anchor)) check(entity->id, entity_range);
    if (const auto* player = std::get_if<PlayerRef>(&anchor)) check(*player);
  }

  KeyCasePolicy key_case_policy_;
  std::optional<op::Topic> handler_topic_;
};

double compute_duration(const Op& op) {
  if (const auto* advance = op.get<op::Advance>()) return advance->seconds;
  const auto* repeat = op.get<op::Repeat>();
  if (repeat == nullptr) return 0;
  double iteration_seconds = 0;
  for (const Op& inner : repeat->body) iteration_seconds += compute_duration(inner);
  return iteration_seconds * static_cast<double>(repeat->times);
}

}  // namespace

void Validator::check(const Record& record) {
  if (const Op* op = record.op()) {
    check(*op);
  } else {
    RecordValidator(key_case_policy_).check(*record.event());
  }
}

void Validator::check(const Op& op) {
  if (has_seen_op_ && op.get<op::Config>() != nullptr)
    throw support::InvalidRecordError("config must be the first op");
  has_seen_op_ = true;
  RecordValidator(key_case_policy_).check(op);
  total_seconds_ += compute_duration(op);
  if (total_seconds_ > max_total_seconds)
    throw support::InvalidRecordError("the total time advanced exceeds the limit of 9e9 seconds");
}

void require_all_fields(const Event& event) {
  if (const auto* result = event.get<event::Result>()) {
    if (result->value.has_value() == result->error.has_value())
      throw support::InvalidRecordError(R"(Result: exactly one of "value" and "error" is required)");
    return;
  }
  for_each_field(event.body, [&](std::string_view name, const auto& field) {
    if (!field && name != "reason" && name != "message")
      throw support::InvalidRecordError(fmt::format("{}: missing field \"{}\"", event.name(), name));
  });
}

bool is_well_formed(const Ops& ops) {
  try {
    Validator validator;
    for (const Op& op : ops) validator.check(op);
    return true;
  } catch (const support::InvalidRecordError&) {
    return false;
  }
}

}  // namespace ringfence::transcript
