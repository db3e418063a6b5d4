#include "check/rule_attribution.hpp"

#include <algorithm>

#include "check/wire_payload.hpp"

namespace ringfence::check {
namespace {

/// Returns the required rule to report when the model's rule for `event` is implementation-defined.
Rule get_fallback_rule(const Op& op, const Event& event) {
  if (event.family() != transcript::Family::result)
    return event.family() == transcript::Family::effect ? Rule::E1 : get_default_rule(event);
  static constexpr std::array<std::pair<std::string_view, Rule>, 12> rules_by_op{{
      {"hazard.define", Rule::H4},
      {"hazard.spawn", Rule::H5},
      {"hazard.inBand", Rule::H1},
      {"hazard.segmentCrossesBand", Rule::H2},
      {"hazard.stop", Rule::H7},
      {"zone.contains", Rule::Z2},
      {"zone.containsPlayer", Rule::V1},
      {"zone.playersIn", Rule::V2},
      {"zone.create", Rule::S1},
      {"zone.remove", Rule::S8},
      {"zone.inside", Rule::S8},
      {"zone.stopOwner", Rule::S9},
  }};
  const auto* entry = std::ranges::find(rules_by_op, op.name(), &std::pair<std::string_view, Rule>::first);
  if (entry != rules_by_op.end()) return entry->second;
  return op.name().starts_with("zone.") ? Rule::Z10 : Rule::H16;
}

}  // namespace

bool is_payload_mismatch(const Event& predicted, const Event& actual) {
  const auto* expected = predicted.get<event::Packet>();
  const auto* sent = actual.get<event::Packet>();
  return expected != nullptr && sent != nullptr && expected->name == sent->name &&
         *expected->payload != *sent->payload &&
         read_serial(*expected->payload) == read_serial(*sent->payload);
}

Rule get_default_rule(const Event& event) {
  if (event.get<event::HazardRetired>() != nullptr) return Rule::H18;
  if (event.get<event::HookRender>() != nullptr) return Rule::C7;
  if (event.get<event::VisualMoved>() != nullptr) return Rule::C4;
  using enum transcript::Family;
  switch (event.family()) {
    case hazard:
      return Rule::H14;
    case packet:
      return Rule::H18;
    case zone:
      return Rule::S2;
    case effect:
      return Rule::E2;
    case client:
      return Rule::C3;
    case visual:
      return Rule::C1;
    case hook:
      return Rule::C8;
    case warning:
      return Rule::K4;
    case link:
      return Rule::K2;
    default:
      return Rule::Z10;
  }
}

Rule find_violated_required_rule(const Op& op, const Prediction& prediction, const Event* predicted,
                                 const Event* actual) {
  std::optional<Rule> rule;
  if (predicted != nullptr)
    rule = prediction.rules[static_cast<std::size_t>(predicted - prediction.events.data())];
  if (predicted != nullptr && actual != nullptr && is_payload_mismatch(*predicted, *actual)) rule = Rule::W1;
  if (actual != nullptr && (predicted == nullptr || predicted->name() != actual->name())) {
    for (const auto& [name, suppressing_rule] : prediction.suppressed_events) {
      if (name == actual->name() && get_rule_entry(suppressing_rule).is_required) rule = suppressing_rule;
    }
  }
  if (rule && get_rule_entry(*rule).is_required) return *rule;
  return get_fallback_rule(op, actual != nullptr ? *actual : *predicted);
}

}  // namespace ringfence::check
