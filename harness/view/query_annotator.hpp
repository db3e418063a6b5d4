#pragma once

#include "transcript/op.hpp"
#include "view/state_tracker.hpp"

namespace ringfence::view {

/// Explains the query ops, such as `zone.contains`.
class QueryAnnotator {
 public:
  explicit QueryAnnotator(const StateTracker& tracker) : tracker_(tracker) {}

  /// Call for every op, before it executes. Returns an empty explanation unless `op` is a query.
  [[nodiscard]] StepExplanation annotate_op(const transcript::Op& op);

 private:
  [[nodiscard]] StepExplanation explain_zone_query(const transcript::Json& zone,
                                                   const std::optional<transcript::Json>& options,
                                                   std::optional<Vec3> point) const;

  const StateTracker& tracker_;
  std::map<std::string, std::shared_ptr<const ZoneOutline>> zones_by_label_;
  /// The labels that a nested `do` prepares. Their zones are unknown, since the time at which it runs is.
  std::set<std::string> deferred_labels_;
};

}  // namespace ringfence::view
