#include "lint/definition_finder.hpp"

#include <algorithm>
#include <deque>
#include <unordered_set>

#include "lint/table_classifier.hpp"
#include "support/errors.hpp"
#include "transcript/definition_keys.hpp"
#include "transcript/limits.hpp"

namespace ringfence::lint {
namespace {

/// A table in the breadth-first search, and how it was reached.
struct SearchNode {
  const Table* table;
  const hosts::RootTable* root;
  /// Both null for a root.
  const SearchNode* parent;
  const Table::Entry* entry;
  /// The kind that the parent's name or other entries suggest.
  std::optional<DefinitionKind> likely_kind;
  bool has_sibling_with_id;
};

std::string format_path(const SearchNode& node, int max_key_count = 16) {
  if (node.parent == nullptr) return node.root->name;
  return append_key(max_key_count > 0 ? format_path(*node.parent, max_key_count - 1) : "..", node.entry->key);
}

bool is_read_by_library(DefinitionKind kind, std::string_view key) {
  constexpr auto radius_keys = transcript::make_name_array("inner", "outer", "Inner", "Outer");
  return std::ranges::count(
             kind == DefinitionKind::zone ? transcript::Keys(transcript::zone_keys) : radius_keys, key) > 0;
}

class TableConverter {
 public:
  /// Omits the tables that the library does not read, which may refer to anything, even the entire config.
  Json convert_to_json(const Table& table, DefinitionKind kind) {
    if (std::ranges::count(ancestors_, &table) > 0)
      throw support::InvalidRecordError("the table contains itself");
    transcript::RecordSizeLimiter().add_values(0, ancestors_.size());
    if (table.entries.size() > remaining_value_count_)
      throw support::InvalidRecordError("the definitions have more than 5 million values");
    remaining_value_count_ -= table.entries.size();
    const auto convert_entry = [&](const Table::Entry& entry) -> Json {
      if (const auto* scalar = std::get_if<Json>(&entry.value)) return *scalar;
      if (entry.get_table() == nullptr) return function_placeholder;
      const bool is_read = table.is_list || is_read_by_library(kind, entry.get_name()) ||
                           entry.get_name() == "offset" || entry.get_name() == "keys";
      if (!is_read) return table_placeholder;
      ancestors_.push_back(&table);
      Json json = convert_to_json(*entry.get_table(), kind);
      ancestors_.pop_back();
      return json;
    };
    if (table.is_list) {
      Json::Array items(table.entries.size());
      std::ranges::transform(table.entries, items.begin(), convert_entry);
      return items;
    }
    Json::Object members;
    for (const Table::Entry& entry : table.entries)
      members.push_back({entry.get_name().empty() ? format_value(&entry.key) : std::string(entry.get_name()),
                         convert_entry(entry)});
    return members;
  }

 private:
  /// The tables that enclose the one in `convert_to_json`, for detecting cycles.
  std::vector<const Table*> ancestors_;
  /// A shared table counts once per reference, so that sharing cannot cause exponential work.
  std::size_t remaining_value_count_ = 5'000'000;
};

Definition make_definition(const SearchNode& node, DefinitionKind kind, TableConverter& converter) {
  const Table& table = *node.table;
  Definition definition{.kind = kind,
                        .location = {table.line != 0 ? std::string(table.file) : node.root->file, table.line,
                                     format_path(node)},
                        .requires_id = node.has_sibling_with_id};
  try {
    definition.json = converter.convert_to_json(table, kind);
  } catch (const support::InvalidRecordError& error) {
    throw support::FatalError(format_location(definition.location) + ": " + error.what());
  }
  for (const Table::Entry& entry : table.entries) {
    if (const auto* function = std::get_if<Table::Function>(&entry.value))
      definition.functions.emplace(entry.get_name(), *function);
  }
  const Json* flag = definition.json.find(kind == DefinitionKind::zone ? "crossings" : "swept");
  definition.is_continuous = flag != nullptr && flag->get<bool>() != nullptr && *flag->get<bool>();
  if (kind == DefinitionKind::zone)
    definition.children = make_children(definition.json, definition.location, &table);

  const bool is_keyed_by_id = kind == DefinitionKind::hazard && node.entry != nullptr &&
                              node.entry->key.integer() && !node.parent->table->is_list && !has_id(table);
  if (is_keyed_by_id) set_member(definition.json, "id", node.entry->key);
  return definition;
}

/// Returns the kind that the name or the entries of the table of `node` suggest for its entries.
std::optional<DefinitionKind> classify_node_entries(const SearchNode& node) {
  const std::string_view name = node.entry != nullptr ? node.entry->get_name() : node.root->name;
  const bool is_entire_file =
      node.entry == nullptr && node.table->is_list && (name.empty() || name == "return");
  return is_entire_file ? classify_file_entries(*node.table) : classify_entries(*node.table, name);
}

}  // namespace

std::vector<Definition> find_definitions(const std::vector<hosts::RootTable>& roots) {
  std::deque<SearchNode> nodes;  // A deque, since nodes point to their parents.
  std::unordered_set<const Table*> enqueued;
  const auto enqueue = [&](const SearchNode& node) {
    if (!node.table->is_prototype && enqueued.insert(node.table).second) nodes.push_back(node);
  };
  // The top-level values of a JSON Lines file are classified like the items of one list.
  Table lines{.is_list = true};
  for (const hosts::RootTable& root : roots) {
    if (root.name.empty()) lines.entries.push_back({Json(), root.table});
  }
  const std::optional<DefinitionKind> root_kind = classify_file_entries(lines);
  const bool has_root_with_id = has_definition_with_id(lines);
  for (const hosts::RootTable& root : roots)
    enqueue({root.table, &root, nullptr, nullptr, root_kind, has_root_with_id});

  TableConverter converter;
  std::vector<Definition> definitions;
  for (std::size_t index = 0; index != nodes.size();) {
    const SearchNode& node = nodes[index++];
    const std::optional<DefinitionKind> kind = classify_table(*node.table, node.likely_kind);
    if (kind) definitions.push_back(make_definition(node, *kind, converter));
    const std::optional<DefinitionKind> likely_kind = kind ? std::nullopt : classify_node_entries(node);
    const bool has_sibling_with_id = node.table->is_list && has_definition_with_id(*node.table);
    for (const Table::Entry& entry : node.table->entries) {
      if (entry.get_table() != nullptr && !(kind && is_read_by_library(*kind, entry.get_name())))
        enqueue({entry.get_table(), node.root, &node, &entry, likely_kind, has_sibling_with_id});
    }
  }
  return definitions;
}

}  // namespace ringfence::lint
