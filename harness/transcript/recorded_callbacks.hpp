#pragma once

#include <deque>
#include <map>
#include <tuple>
#include <unordered_map>

#include "transcript/op.hpp"

namespace ringfence::transcript {

/// The properties of a bus dispatch that a `when` can filter on.
struct DispatchKey {
  op::Topic topic{};
  std::optional<std::int64_t> serial{};
  std::optional<std::int64_t> player{};
  std::optional<std::string_view> name{};  // A zone's id, or an effect's name.
};

/// Replays a recorded game's callbacks. It stores the `when`, `hazard.radii` and `advance.hold` ops before an
/// op, and is queried while that op runs. It implements no rule, so the world and the model can share it.
class RecordedCallbacks {
 public:
  /// A `when`'s filter: topic, hazard label, player and name.
  using Pattern = std::tuple<op::Topic, std::optional<std::string>, std::optional<std::int64_t>,
                             std::optional<std::string>>;

  void add(const op::When& when);
  void add(const op::HazardRadii& radii);
  void add(const op::AdvanceHold& hold) { job_limit_ = hold.after; }
  /// Discards the stored ops. Call it after each top-level op that is not a recorded callback.
  void end_op() {
    if (is_pending()) discard_pending();
  }
  [[nodiscard]] bool is_pending() const { return job_limit_ || !handlers_.empty() || !queued_radii_.empty(); }

  /// Sets or clears the label of the hazard `serial`. Call it as soon as a spawn has its serial.
  void set_hazard_label(std::int64_t serial, const std::optional<std::string>& label);

  /// Counts a dispatch, and returns the `when` ops that it triggers, in order. Valid until `end_op`.
  [[nodiscard]] std::vector<const op::When*> trigger_handlers(const DispatchKey& key);
  /// Returns the hazard's next recorded radii (the last repeat indefinitely), or null to evaluate its curves.
  [[nodiscard]] const op::HazardRadii* consume_radii(std::int64_t serial);
  /// How many of the jobs that are due at the end of this `advance` may run, if that is limited.
  [[nodiscard]] std::optional<std::int64_t> get_job_limit() const { return job_limit_; }

 private:
  struct PendingHandlers {
    std::int64_t dispatch_count = 0;
    /// Keyed by `skip`. Each `when` is paired with its sequence number.
    std::multimap<std::int64_t, std::pair<std::size_t, op::When>> by_skip;
  };

  void discard_pending();

  std::optional<std::int64_t> job_limit_;
  std::map<Pattern, PendingHandlers> handlers_;
  std::size_t when_count_ = 0;
  /// Keyed by serial. Never iterated, so its order cannot reach a trace.
  std::unordered_map<std::int64_t, std::string> labels_;
  /// Both are keyed by label. `last_radii_` applies while a hazard's queue is empty.
  std::map<std::string, std::deque<op::HazardRadii>> queued_radii_;
  std::map<std::string, op::HazardRadii> last_radii_;
};

}  // namespace ringfence::transcript
