#include "reentrant_game.hpp"

#include <unistd.h>

#include <ringfence/recorder.hpp>

#include "check/checker_sets.hpp"
#include "property.hpp"
#include "report/result_format.hpp"
#include "targets/library_target.hpp"
#include "transcript/files.hpp"

namespace ringfence::test {
namespace {

/// Checks that Entered and Left alternate, and that a hazard retires once, when no player is inside.
class EventOrderChecker : public Observer {
 public:
  void on_delivery(const Event& event) override {
    if (const auto* entered = std::get_if<HazardEntered>(&event)) {
      is_valid = is_valid && inside_.emplace(entered->hazard.seed(), entered->player).second &&
                 !retired_.contains(entered->hazard.seed());
    } else if (const auto* left = std::get_if<HazardLeft>(&event)) {
      is_valid = is_valid && inside_.erase({left->hazard.seed(), left->player}) == 1;
    } else if (const auto* retired = std::get_if<HazardRetired>(&event)) {
      const auto next = inside_.lower_bound({retired->hazard.seed(), 0});
      is_valid = is_valid && retired_.insert(retired->hazard.seed()).second &&
                 (next == inside_.end() || next->first != retired->hazard.seed());
    }
  }

  bool is_valid = true;

 private:
  std::set<std::pair<double, PlayerId>> inside_;
  std::set<double> retired_;
};

TEST(WildGame, NoCallableCanBreakThePairingOfEventsOrLeakAVisual) {
  check_property(1500, 0.8, [] {
    const std::uint64_t seed = draw_seed();
    EventOrderChecker checker;
    ReentrantGame observed(seed, &checker);
    observed.run();
    RC_ASSERT(checker.is_valid && !testing::Test::HasFailure());
    RC_ASSERT(observed.warning_count <= observed.throw_count);

    // An observer must not change the game's behaviour.
    ReentrantGame unobserved(seed, nullptr);
    unobserved.run();
    RC_ASSERT(unobserved.nested_count == observed.nested_count &&
              unobserved.warning_count == observed.warning_count);
    return observed.nested_count > 10 && observed.warning_count > 0;
  });
}

/// Records a game to a temporary file, which the destructor removes.
class RecordedGame {
 public:
  RecordedGame(std::uint64_t seed, CallRestrictions restrictions) {
    Recorder recorder(
        std::filesystem::temp_directory_path() / ("reentrant-game-" + std::to_string(::getpid()) + ".trace"),
        [this](std::string_view reason) { stop_reason = reason; });
    path_ = recorder.path();
    ReentrantGame(seed, recorder.observer(), restrictions).run();
  }
  RecordedGame(const RecordedGame&) = delete;
  RecordedGame& operator=(const RecordedGame&) = delete;
  ~RecordedGame() { std::filesystem::remove(path_, ignored_); }

  [[nodiscard]] check::RunResult run_checkers(check::CheckerList checkers) const {
    return targets::run_on_library(transcript::InputFile(path_).source(), {std::move(checkers)});
  }

  [[nodiscard]] check::RunResult replay() const {
    return run_checkers(check::get_expectation_checkers(transcript::Precision::same_bits));
  }

  std::string stop_reason;

 private:
  std::filesystem::path path_;
  std::error_code ignored_;
};

TEST(WildGame, ItsRecordingReplaysToTheBitAndFollowsTheModel) {
  check_property(600, 0.9, [] {
    const RecordedGame recording(draw_seed(), CallRestrictions::recordable);
    RC_ASSERT(recording.stop_reason == std::string());
    const check::RunResult replay = recording.replay();
    for (const auto& result :
         {replay, recording.run_checkers(check::get_default_checkers(check::EventOrigin::library))}) {
      RC_ASSERT(report::format_findings(result) == std::string());
      RC_ASSERT(!result.inconclusive);
    }
    return replay.event_count > 50;
  });
}

TEST(WildGame, WhatCannotBeRecordedEndsTheRecordingAndSpoilsNoneOfIt) {
  check_property(300, 0.8, [] {
    const RecordedGame recording(draw_seed(), CallRestrictions::none);
    const check::RunResult replay = recording.replay();
    RC_ASSERT(report::format_findings(replay) == std::string());
    const bool is_truncated =
        replay.inconclusive && replay.inconclusive->cause == check::Inconclusive::Cause::truncated_input;
    RC_ASSERT(replay.inconclusive.has_value() == is_truncated);
    RC_ASSERT(is_truncated == !recording.stop_reason.empty());
    return is_truncated;
  });
}

}  // namespace
}  // namespace ringfence::test
