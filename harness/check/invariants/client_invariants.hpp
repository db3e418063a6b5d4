#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "check/invariants/handler_effects.hpp"
#include "ringfence/hazards/client.hpp"
#include "ringfence/hazards/hazards.hpp"
#include "world/conversions.hpp"

namespace ringfence::check {

/// Checks that every visual is acquired and released in order, and is drawn with the server's curves.
/// A visual's position and minimum lifetime are left to the model.
class ClientInvariants {
 public:
  explicit ClientInvariants(CheckContext& context) : context_(context) {}

  void begin_op(const Op& op) {
    if (const auto* config = op.get<op::Config>()) is_timer_driven_ = !config->skip_loop.value_or(false);
    transcript::for_each_op<op::HazardDefine>(op, [&](const op::HazardDefine& define) {
      DefinitionCandidates& candidates = candidates_[world::to_hazard_id(define.id.integer())];
      if (!candidates.is_final && define.outer)
        candidates.curves.push_back(world::to_hazard_definition(define));
    });
    transcript::for_each_op<op::ClientDefine>(op, [&](const op::ClientDefine& define) {
      double& extra_seconds = candidates_[world::to_hazard_id(define.id)].max_extra_seconds;
      extra_seconds = std::max(extra_seconds, define.lifetime.value_or(VisualDefinition().lifetime_seconds) +
                                                  define.linger.value_or(0));
      max_linger_ = std::max(max_linger_, define.linger.value_or(0));
    });
    transcript::for_each_op<op::ClientOpen>(op, [&](const op::ClientOpen& open) {
      max_frame_period_ = std::max(max_frame_period_, 1 / open.frame_rate.value_or(op::default_frame_rate));
    });
    transcript::for_each_op<op::Advance>(op, [&](const op::Advance& advance) {
      if (advance.stall.value_or(false)) last_stall_time_ = to_seconds(context_.get_op_end());
    });
  }

  void on_event(const event::ClientAwake& awake) { set_awake(*awake.player, true); }
  void on_event(const event::ClientAsleep& asleep) { set_awake(*asleep.player, false); }

  void on_event(const event::VisualCreated& created) {
    candidates_[*created.id].is_final = true;
    context_.check_invariant(
        Rule::C1,
        get_touched_client(*created.player).visuals.emplace(*created.visual, Visual{*created.id}).second,
        "a new number for each visual");
  }

  void on_event(const event::VisualAcquired& acquired, double time) {
    Visual* visual = find_visual(*acquired.player, *acquired.visual);
    if (!context_.check_invariant(Rule::C1, visual != nullptr && !visual->release_deadline,
                                  "only an idle visual to be acquired"))
      return;
    visual->release_deadline =
        release_deadlines_.insert(time + *acquired.duration + candidates_[visual->id].max_extra_seconds);
    ++get_touched_client(*acquired.player).in_use_count;
  }

  void on_event(const event::VisualMoved& moved) { require_in_use(*moved.player, *moved.visual); }

  void on_event(const event::HookRender& render) {
    const Visual* visual = require_in_use(*render.player, *render.visual);
    if (visual == nullptr || (context_.origin == EventOrigin::log && candidates_[visual->id].curves.empty()))
      return;
    const bool matches_server =
        std::ranges::any_of(candidates_[visual->id].curves, [&](const HazardDefinition& server) {
          return evaluates_to(server.inner, *render.age, *render.inner) &&
                 evaluates_to(*server.outer, *render.age, *render.outer);
        });
    context_.check_invariant(Rule::C2, matches_server, "the radii that the server's curves give at that age");
  }

  void on_event(const event::VisualReleased& released) {
    Visual* visual = require_in_use(*released.player, *released.visual);
    if (visual == nullptr) return;
    release_deadlines_.erase(*visual->release_deadline);
    visual->release_deadline.reset();
    --get_touched_client(*released.player).in_use_count;
  }

  void on_event(const event::VisualDestroyed& destroyed) {
    const Visual* visual = find_visual(*destroyed.player, *destroyed.visual);
    if (context_.check_invariant(Rule::C10, visual != nullptr && !visual->release_deadline,
                                 "each visual to be released, and then destroyed once")) {
      get_touched_client(*destroyed.player).visuals.erase(*destroyed.visual);
    }
  }

  void end_op(const Op& op) {
    for (const std::int64_t player : touched_players_) {
      const Client& client = clients_[player];
      context_.check_invariant(Rule::C3, client.is_awake == (client.in_use_count > 0),
                               "the stepper to be awake exactly while a visual is in use");
      if (client.visuals.empty()) clients_.erase(player);
    }
    touched_players_.clear();

    const auto* leave = op.get<op::Leave>();
    const auto* destroy = op.get<op::ClientDestroy>();
    if (destroy != nullptr || (leave != nullptr && clients_.contains(leave->player.id))) {
      context_.check_invariant(Rule::C10,
                               !clients_.contains((destroy != nullptr ? destroy->player : leave->player).id),
                               "every visual of that client to be destroyed");
    }
    if (is_timer_driven_ && !release_deadlines_.empty() && context_.origin != EventOrigin::log)
      check_release_deadlines();
  }

 private:
  static bool evaluates_to(const Radius& radius, double age, double value) {
    try {
      const double actual = radius.at(age);
      return actual == value || (std::isnan(actual) && std::isnan(value));
    } catch (const std::exception&) {
      return false;
    }
  }

  /// Every definition given for one hazard id, since the events do not always show which one took effect.
  struct DefinitionCandidates {
    std::vector<HazardDefinition> curves;
    bool is_final = false;
    /// The longest lifetime plus linger.
    double max_extra_seconds = 0;
  };

  struct Visual {
    std::int64_t id = 0;
    /// Set while the visual is in use.
    std::optional<std::multiset<double>::iterator> release_deadline{};
  };

  struct Client {
    std::map<std::int64_t, Visual> visuals;
    std::size_t in_use_count = 0;
    bool is_awake = false;
  };

  Client& get_touched_client(std::int64_t player) {
    touched_players_.insert(player);
    return clients_[player];
  }

  Visual* find_visual(std::int64_t player, std::int64_t visual) {
    auto& visuals = get_touched_client(player).visuals;
    const auto entry = visuals.find(visual);
    return entry != visuals.end() ? &entry->second : nullptr;
  }

  Visual* require_in_use(std::int64_t player, std::int64_t visual) {
    Visual* entry = find_visual(player, visual);
    const bool is_in_use = context_.check_invariant(
        Rule::C1, entry != nullptr && entry->release_deadline,
        "a visual to be moved, drawn and released only between its acquire and its one release");
    return is_in_use ? entry : nullptr;
  }

  void set_awake(std::int64_t player, bool is_awake) {
    context_.check_invariant(Rule::C3,
                             std::exchange(get_touched_client(player).is_awake, is_awake) != is_awake,
                             "Awake and Asleep to alternate");
  }

  void check_release_deadlines() {
    // One frame notices the expiry and another the end of the linger. A stall can delay the first.
    const double deadline =
        std::max(*release_deadlines_.begin(), last_stall_time_ + max_linger_) + 2 * max_frame_period_;
    constexpr double tolerance = 1e-5;
    context_.check_invariant(
        Rule::C6, to_seconds(context_.get_op_end()) <= deadline + tolerance,
        "every visual back in its pool once its duration, lifetime and linger have passed");
  }

  CheckContext& context_;
  std::map<std::int64_t, DefinitionCandidates> candidates_;
  std::map<std::int64_t, Client> clients_;
  std::set<std::int64_t> touched_players_;

  bool is_timer_driven_ = true;
  double max_frame_period_ = 0;
  double max_linger_ = 0;
  double last_stall_time_ = 0;
  /// When each visual in use must be back in its pool if no frame is late, in seconds.
  std::multiset<double> release_deadlines_;
};

}  // namespace ringfence::check
