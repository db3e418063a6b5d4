#pragma once

#include "check/checker.hpp"
#include "check/digest.hpp"
#include "check/rule_attribution.hpp"
#include "model/model.hpp"
#include "transcript/binary.hpp"
#include "transcript/match.hpp"

namespace ringfence::check {

/// Compares the library's events with the model's, bit for bit, up to the first difference.
/// The model executes each op after the library, since only the library enforces the work limit.
class ExactModelChecker final : public Checker, private model::PredictionSink {
 public:
  explicit ExactModelChecker(CheckContext& context)
      : context_(context), model_(*this, context.result.condition_counts) {}

  void on_event(const Event& event) override {
    if (has_mismatch_) return;
    if (actual_events_.size() < max_stored_event_count) {
      actual_events_.push_back(event);
    } else {
      add_to_digest(actual_digest_, event);
    }
  }

  void end_op(const Op& op) override {
    if (has_mismatch_) return;
    model_.apply(op);
    if (predicted_count_ < actual_events_.size()) {
      const Event& extra = actual_events_[predicted_count_];
      report_mismatch(suppressing_rule_.value_or(get_default_rule(extra)), nullptr, &extra);
    }
    if (predicted_digest_ != actual_digest_) report_mismatch(last_rule_, nullptr, nullptr);
    actual_events_.clear();
    predicted_count_ = 0;
    suppressing_rule_.reset();
  }

 private:
  static bool is_exact_match(const Event& predicted, const Event& actual) {
    constexpr auto same_bits = transcript::Precision::same_bits;
    // `matches` lets its first argument omit members, which in a Result could hide an extra one.
    return matches(predicted, actual, same_bits) &&
           (predicted.get<event::Result>() == nullptr ||
            matches(actual, predicted, same_bits));  // NOLINT(readability-suspicious-call-argument)
  }

  /// Further events of one op are compared by digest, so that memory stays bounded.
  static constexpr std::size_t max_stored_event_count = 1 << 16;

  void event(const Event& predicted, Rule rule) override {
    last_rule_ = rule;
    if (has_mismatch_) return;
    if (predicted_count_ == max_stored_event_count) {
      add_to_digest(predicted_digest_, predicted);
    } else if (predicted_count_ == actual_events_.size()) {
      report_mismatch(rule, &predicted, nullptr);
    } else if (Event& actual = actual_events_[predicted_count_++]; !is_exact_match(predicted, actual)) {
      report_mismatch(is_payload_mismatch(predicted, actual) ? Rule::W1 : suppressing_rule_.value_or(rule),
                      &predicted, &actual);
    } else {
      matched_events_.add(std::move(actual));
      suppressing_rule_.reset();
    }
  }

  void on_event_suppressed(std::string_view event_name, Rule rule) override {
    if (predicted_count_ < actual_events_.size() && actual_events_[predicted_count_].name() == event_name)
      suppressing_rule_ = rule;
  }

  void mark_implementation_defined(Rule /*rule*/) override {}
  void mark_precision_dependent() override {}

  void add_to_digest(std::uint64_t& digest, const Event& event) {
    if (!encoder_) encoder_.emplace();
    encoder_->clear();
    // No rule specifies a warning's message.
    if (event.get<event::Warning>() == nullptr) encoder_->add(event);
    update_digest(digest, encoder_->bytes());
  }

  /// `predicted` and `actual` are both null if only the digests differ.
  void report_mismatch(Rule rule, const Event* predicted, const Event* actual) {
    if (has_mismatch_) return;
    has_mismatch_ = true;
    constexpr std::string_view no_event = "no further event from this op";
    Finding finding =
        context_.make_violation(rule, describe_event(predicted, no_event), describe_event(actual, no_event));
    if (const Event* event = actual != nullptr ? actual : predicted) {
      finding.time = *event->t;
    } else {
      finding.expected = {"the model's events"};
      finding.actual = {"different events after this op's first 65,536; split the op to see which"};
    }
    finding.preceding_events = matched_events_.to_vector();
    context_.add_finding(std::move(finding));
  }

  CheckContext& context_;
  model::Model model_;
  bool has_mismatch_ = false;
  RecentEvents matched_events_;

  /// The current op's events.
  std::vector<Event> actual_events_;
  std::size_t predicted_count_ = 0;
  std::optional<transcript::BinaryWriter> encoder_;
  std::uint64_t actual_digest_ = 0;
  std::uint64_t predicted_digest_ = 0;
  Rule last_rule_ = Rule::K3;
  /// The rule by which the model suppressed an event of the type that the library emitted next.
  std::optional<Rule> suppressing_rule_;
};

}  // namespace ringfence::check
