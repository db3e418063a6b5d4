#pragma once

#include "transcript/stream.hpp"

namespace ringfence::transcript {

/// How to treat a known key in the wrong case, such as "minz". Lint accepts them in order to report them all.
enum class KeyCasePolicy : std::uint8_t { reject, accept };

/// Checks what the decoders do not: ranges, the nesting and order of ops, uses of "$", and the case of keys.
/// Pass it the records of one transcript, in order.
class Validator {
 public:
  Validator() = default;
  explicit Validator(KeyCasePolicy key_case_policy) : key_case_policy_(key_case_policy) {}

  /// These throw `InvalidRecordError`.
  void check(const Record& record);
  void check(const Op& op);

 private:
  KeyCasePolicy key_case_policy_ = KeyCasePolicy::reject;
  bool has_seen_op_ = false;
  double total_seconds_ = 0;
};

/// Returns whether a `Validator` accepts `ops`.
[[nodiscard]] bool is_well_formed(const Ops& ops);

/// Throws `InvalidRecordError` if `event` lacks a field other than `t`, `reason` or `message`. An expectation
/// may omit any field, but an event that an implementation reports may not.
void require_all_fields(const Event& event);

}  // namespace ringfence::transcript
