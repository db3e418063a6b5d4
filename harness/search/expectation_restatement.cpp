#include "search/expectation_restatement.hpp"

#include <algorithm>

#include "generate/ops.hpp"
#include "world/op_duration.hpp"

namespace ringfence::search {
namespace {

using transcript::Record;

/// Returns the ops of `records` without their assertions, and with `assertion` inserted at `line`.
Ops replace_assertions(const std::vector<Record>& records, std::size_t line, const Op& assertion) {
  Ops ops;
  for (const Record& record : records) {
    if (record.op() == nullptr) continue;
    if (record.line == line) ops.push_back(assertion);
    if (!record.op()->is_assertion()) ops.push_back(*record.op());
  }
  return ops;
}

}  // namespace

Ops remove_expectations(const std::vector<Record>& records) { return replace_assertions(records, 0, {}); }

std::vector<Ops> restate_expectation(const std::vector<Record>& records, const check::Finding& finding) {
  if (finding.kind != check::Finding::Kind::failed_expectation || finding.op_line == 0) return {};
  const auto find_op = [&](std::size_t line) {
    return std::ranges::find(records, line, &Record::line)->op();
  };
  if (const Op* assertion = find_op(finding.line); assertion != nullptr && assertion->is_assertion())
    return {replace_assertions(records, finding.line, *assertion)};

  std::vector<Ops> scenarios;
  const double within = to_seconds(world::get_duration(*find_op(finding.op_line)));
  if (const auto& missing = finding.expected.event)
    scenarios.push_back(replace_assertions(records, finding.op_line, {op::Expect{*missing, within}}));
  if (const auto& unexpected = finding.actual.event)
    scenarios.push_back(
        replace_assertions(records, finding.op_line, {op::Forbid{{std::nullopt, unexpected->body}, within}}));
  return scenarios;
}

}  // namespace ringfence::search
