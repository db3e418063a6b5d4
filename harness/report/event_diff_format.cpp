#include "report/event_diff_format.hpp"

#include <fmt/core.h>

#include "support/text.hpp"
#include "transcript/json_writer.hpp"

namespace ringfence::report {

std::string format_event_diff(const check::EventDiff& diff, const transcript::Source& recording) {
  std::size_t event_count = 0;
  std::string lines;
  for (const auto& [name, count] : diff.counts_by_event_name) {
    event_count += count.added_count + count.removed_count;
    lines += fmt::format("  {:<18}{} added, {} removed\n", name, count.added_count, count.removed_count);
  }
  if (diff.reordered_op_count > 0)
    lines += fmt::format("  {} with the same events in another order\n",
                         support::pluralize(diff.reordered_op_count, "op"));
  for (const auto& [is_added, line, event] : diff.examples)
    lines +=
        fmt::format("  {} line {}, {} s: {}\n", is_added ? '+' : '-', line, *event.t, format_summary(event));
  if (event_count > diff.examples.size())
    lines += fmt::format("  and {} more\n", event_count - diff.examples.size());
  const std::string release = recording.release();
  return fmt::format("{}: {} since it was recorded{}\n{}", support::escape_text(recording.name()),
                     support::pluralize(event_count + diff.reordered_op_count, "change"),
                     release.empty() ? "" : " by Ringfence " + support::escape_text(release), lines);
}

}  // namespace ringfence::report
