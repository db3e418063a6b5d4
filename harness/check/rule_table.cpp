#include "check/rule_table.hpp"

#include <algorithm>

namespace ringfence::check {
namespace {

constexpr std::string_view rules_markdown =
#include "rules_md.inc"
    ;

/// Removes `text` up to and including the first `separator`, and returns what preceded the separator.
consteval std::string_view split_off(std::string_view& text, std::string_view separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), head.size() + separator.size()));
  return head;
}

/// Parses the rows of the form "| H1 | required | Title | Text. |".
consteval std::array<RuleEntry, model::rule_count> parse_rule_rows() {
  std::array<RuleEntry, model::rule_count> entries{};
  std::size_t count = 0;
  for (std::string_view rest = rules_markdown; !rest.empty();) {
    std::string_view row = split_off(rest, "\n");
    if (!row.starts_with("| ")) continue;
    const std::string_view id = split_off(row, " | ").substr(2);
    const std::string_view level = split_off(row, " | ");
    if (level != "required" && level != "implementation-defined") continue;
    const std::string_view title = split_off(row, " | ");
    entries.at(count) = {static_cast<Rule>(count), id, level == "required", title,
                         row.substr(0, row.rfind(" |"))};
    ++count;
  }
  return entries;
}

constexpr auto rule_entries = parse_rule_rows();
static_assert(rule_entries.back().id == "V3", "docs/rules.md and model/rule.hpp must list the same rules");
static_assert(std::ranges::none_of(rule_entries,
                                   [](const RuleEntry& entry) {
                                     return entry.text.find("](") != std::string_view::npos;
                                   }),
              "A finding quotes its rule as plain text, so a row must not contain a link");

}  // namespace

const std::array<RuleEntry, model::rule_count>& get_rule_table() { return rule_entries; }

const RuleEntry& get_rule_entry(Rule rule) { return rule_entries.at(static_cast<std::size_t>(rule)); }

std::optional<Rule> find_rule(std::string_view id) {
  const auto* entry = std::ranges::find(rule_entries, id, &RuleEntry::id);
  return entry != rule_entries.end() ? std::optional(entry->rule) : std::nullopt;
}

}  // namespace ringfence::check
