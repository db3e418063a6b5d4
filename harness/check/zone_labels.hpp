#pragma once

#include <map>
#include <set>

#include "check/predictor.hpp"
#include "transcript/op_traits.hpp"

namespace ringfence::check {

/// Tracks the definition behind each `zone.prepare` label, where every implementation must agree on it.
class ZoneLabels {
 public:
  /// Call it for each op. `prediction` is read only for a `zone.prepare`.
  void record_op(const Op& op, const Prediction& prediction) {
    transcript::for_each_op<op::ZonePrepare>(op, [&](const op::ZonePrepare& prepare) {
      // No event shows when a nested op redefines a label.
      if (op.is<op::On, op::When>()) volatile_labels_.insert(prepare.as);
      if (op.nested() != nullptr || !prediction.open_rules.empty() || volatile_labels_.contains(prepare.as)) {
        definitions_.erase(prepare.as);
      } else if (prediction.events.empty()) {
        definitions_.insert_or_assign(prepare.as, prepare.zone);
      }
    });
  }

  /// Returns the definition that a `zone.contains` or `zone.bounds` queries. Returns null for any other op,
  /// and for a label whose definition is unknown.
  [[nodiscard]] const transcript::Json* find_definition(const Op& op) const {
    const transcript::Json* zone = get_queried_zone(op);
    const auto* label = zone != nullptr ? zone->get<std::string>() : nullptr;
    if (label == nullptr) return zone;
    const auto entry = definitions_.find(*label);
    return entry != definitions_.end() ? &entry->second : nullptr;
  }

 private:
  std::map<std::string, transcript::Json> definitions_;
  /// Labels that a pending handler may still redefine.
  std::set<std::string> volatile_labels_;
};

}  // namespace ringfence::check
