#include "lint/definition.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "support/text.hpp"
#include "transcript/json_writer.hpp"

namespace ringfence::lint {
namespace {

bool is_identifier(std::string_view name) {
  const auto is_identifier_character = [](char c) {
    return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
  };
  return !name.empty() && name.front() > '9' && std::ranges::all_of(name, is_identifier_character);
}

/// Replaces the items of `zones` with nulls, so that a deep combo is not copied once for each level.
Json copy_without_children(const Json& zone) {
  const std::size_t child_count = get_items(zone.find("zones")).size();
  if (child_count == 0) return zone;
  Json::Object members;
  for (const Json::Member& member : *zone.get<Json::Object>())
    members.push_back(member.key == "zones" ? Json::Member{"zones", Json::Array(child_count)} : member);
  return members;
}

}  // namespace

std::string format_location(const SourceLocation& location) {
  return support::escape_text(location.file + (location.line != 0 ? fmt::format(":{}", location.line) : "") +
                              (location.path.empty() ? "" : ": " + location.path));
}

std::vector<Definition> make_children(const Json& zone, const SourceLocation& location, const Table* source) {
  const Table* list = nullptr;
  if (source != nullptr) {
    const auto zones = std::ranges::find(source->entries, "zones", &Table::Entry::get_name);
    if (zones != source->entries.end()) list = zones->get_table();
  }
  std::vector<Definition> children;
  for (const Json& json : get_items(zone.find("zones"))) {
    const Table::Entry* entry = list != nullptr ? &list->entries.at(children.size()) : nullptr;
    const Table* table = entry != nullptr ? entry->get_table() : nullptr;
    const Json key = entry != nullptr ? entry->key : Json(std::ssize(children));
    Definition& child =
        children.emplace_back(Definition{.location = location, .json = copy_without_children(json)});
    if (table != nullptr && table->line != 0) child.location = {std::string(table->file), table->line};
    child.location.path = append_key(append_key(location.path, "zones"), key);
    child.children = make_children(json, child.location, table);
  }
  return children;
}

HazardKeys get_hazard_keys(const Json& hazard) {
  const auto has = [&](std::string_view key) { return hazard.find(key) != nullptr; };
  // On Roblox the id is a separate argument of `define`, so both spellings go with either set of keys.
  const std::string_view id = has("Id") ? "Id" : "id";
  if (has("Outer") || (!has("outer") && (has("Id") || has("Inner") || has("Height") || has("Duration"))))
    return {id, "Inner", "Outer", "Height", "Duration"};
  return {id, "inner", "outer", "height", "duration"};
}

std::string append_key(const std::string& path, const Json& key) {
  const auto* name = key.get<std::string>();
  if (name == nullptr || !is_identifier(*name)) return path + "[" + format_value(&key) + "]";
  return path + (path.empty() ? "" : ".") + support::truncate_utf8(*name, 80);
}

std::string format_value(const Json* value) {
  if (value == nullptr) return "missing";
  if (value->get<std::string>() != nullptr && value->number()) return *value->get<std::string>();  // inf, nan
  return support::truncate_utf8(transcript::to_json(*value), 80);
}

bool has_quoted_number(const Json& value) {
  if (const auto* members = value.get<Json::Object>())
    return std::ranges::any_of(*members, has_quoted_number, &Json::Member::value);
  const auto* text = value.get<std::string>();
  if (text == nullptr) return std::ranges::any_of(get_items(&value), has_quoted_number);
  const std::string_view digits = support::trim_whitespace(*text);
  double number = 0;
  return !digits.empty() && !value.number() &&
         std::from_chars(digits.begin(), digits.end(), number).ptr == digits.end();
}

void set_member(Json& object, std::string_view key, Json value) {
  if (Json* existing = object.find(key)) {
    *existing = std::move(value);
  } else {
    object.get<Json::Object>()->push_back({std::string(key), std::move(value)});
  }
}

}  // namespace ringfence::lint
