#pragma once

#include <set>
#include <utility>

#include "check/check_context.hpp"
#include "transcript/op_traits.hpp"

namespace ringfence::check {

/// Tracks what nested ops may have done during the current op. They leave no line in a transcript, so the
/// invariants must allow for them.
class HandlerEffectTracker {
 public:
  explicit HandlerEffectTracker(const CheckContext& context) : context_(context) {}

  void begin_op(const Op& op) {
    // A `when` is assumed to run, so its effects count until the end of the op that it precedes.
    if (!std::exchange(follows_recorded_callback_, op.is_recorded_callback())) {
      has_handler_run_ = false;
      has_handler_swept_ = false;
      removed_players_.clear();
    }
    if (op.is<op::When>()) {
      has_handler_run_ = true;
      has_handler_swept_ |= transcript::contains_op<op::HazardSweep>(op);
    }
    if (const auto* on = op.get<op::On>(); on != nullptr && on->times != 0) {
      Handler& handler =
          pending_handlers_.emplace_back(Handler{transcript::get_name(on->event), on->times.value_or(1), {}});
      handler.removed_players = collect_removed_players(op);
    } else if (op.is<op::Repeat, op::When>()) {
      for (const transcript::PlayerRef player : collect_removed_players(op))
        removed_players_.insert(player.id);
    }
  }

  /// Call it after the invariants have received `event`, since that is when its handlers run.
  void end_event(const Event& event) {
    for (Handler& handler : pending_handlers_) {
      if (handler.event_name != event.name()) continue;
      has_handler_run_ = true;
      --handler.remaining_call_count;
      for (const transcript::PlayerRef player : handler.removed_players)
        removed_players_.insert(player.is_event_player ? *get_player(event) : player.id);
    }
    std::erase_if(pending_handlers_,
                  [](const Handler& handler) { return handler.remaining_call_count == 0; });
  }

  /// If true, packets may have overtaken events (K3).
  [[nodiscard]] bool has_handler_run() const {
    return has_handler_run_ || context_.origin == EventOrigin::log;
  }
  /// If true, a sweep's events may have queued behind one delivery, ahead of the events that they cause.
  [[nodiscard]] bool has_handler_swept() const { return has_handler_swept_; }
  /// The players whose session or zone service may have ended and started again.
  [[nodiscard]] const std::set<std::int64_t>& get_removed_players() const { return removed_players_; }

 private:
  static std::vector<transcript::PlayerRef> collect_removed_players(const Op& op) {
    std::vector<transcript::PlayerRef> removed_players;
    const auto add = [&](const auto& body) { removed_players.push_back(body.player); };
    transcript::for_each_op<op::Leave>(op, add);
    transcript::for_each_op<op::ZoneRestart>(op, add);
    return removed_players;
  }

  struct Handler {
    std::string_view event_name;
    std::int64_t remaining_call_count;
    std::vector<transcript::PlayerRef> removed_players;
  };

  const CheckContext& context_;
  std::vector<Handler> pending_handlers_;
  bool follows_recorded_callback_ = false;
  bool has_handler_run_ = false;
  bool has_handler_swept_ = false;
  std::set<std::int64_t> removed_players_;
};

}  // namespace ringfence::check
