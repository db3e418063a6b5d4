#include "lint/json_document.hpp"

#include <algorithm>
#include <deque>

#include "lint/definition_finder.hpp"
#include "support/errors.hpp"
#include "support/suggestions.hpp"
#include "support/text.hpp"
#include "transcript/json_parser.hpp"
#include "transcript/op.hpp"

namespace ringfence::lint {
namespace {

/// Splits a text into top-level values by matching brackets, and parses them.
class JsonValueReader {
 public:
  JsonValueReader(std::string file_name, std::string_view text)
      : file_name_(std::move(file_name)), remaining_(text) {}

  /// Returns the next value, valid until the next call, or null at the end of the text. Throws `InputError`.
  Json* read_next() {
    skip_whitespace();
    if (remaining_.empty()) return nullptr;
    if (remaining_.front() != '{' && remaining_.front() != '[')
      throw support::InputError(
          file_name_, line_, "a JSON object or array must start here; the name of a Lua file ends in .lua");
    // `JsonParser` accepts only an object, so the value is wrapped as the member "" of one.
    const std::string text = R"({"":)" + consume_value() + '}';
    try {
      return parser_.parse_object(text).find("");
    } catch (const transcript::JsonSyntaxError& error) {
      const auto prefix = std::string_view(text).substr(0, error.offset.value_or(0));
      const auto line_offset = static_cast<std::size_t>(std::ranges::count(prefix, '\n'));
      throw support::InputError(file_name_, bracket_lines_.front() + line_offset,
                                "bad JSON: " + std::string(error.cause));
    } catch (const support::InvalidRecordError& error) {
      throw support::InputError(file_name_, bracket_lines_.front(), error.what());
    }
  }

  /// Moves `json`, the result of `read_next`, into tables that this reader owns.
  const Table& convert_to_table(Json& json) {
    Table& table = tables_.emplace_back(Table{.file = file_name_, .line = bracket_lines_.front()});
    bracket_lines_.pop_front();
    const auto add_entry = [&](Json key, Json& value) {
      if (value.get<Json::Array>() != nullptr || value.get<Json::Object>() != nullptr) {
        table.entries.push_back({std::move(key), &convert_to_table(value)});
      } else {
        table.entries.push_back({std::move(key), std::move(value)});
      }
    };
    if (auto* items = json.get<Json::Array>()) {
      table.is_list = true;
      table.entries.reserve(items->size());
      for (Json& item : *items) add_entry(static_cast<double>(table.entries.size()), item);
    } else {
      table.entries.reserve(json.get<Json::Object>()->size());
      for (auto& [key, value] : *json.get<Json::Object>()) add_entry(key, value);
    }
    return table;
  }

 private:
  /// Returns the text up to the matching bracket, without comments.
  std::string consume_value() {
    std::string text;
    bracket_lines_.clear();
    for (int depth = 0; !remaining_.empty() && (depth > 0 || text.empty());) {
      const char character = remaining_.front();
      if (character == '{' || character == '[') bracket_lines_.push_back(line_);
      depth += static_cast<int>(character == '{' || character == '[') -
               static_cast<int>(character == '}' || character == ']');
      if (!skip_comment()) text += consume(character == '"' ? measure_string() : 1);
    }
    return text;
  }

  std::string_view consume(std::size_t size) {
    const std::string_view consumed = remaining_.substr(0, size);
    remaining_.remove_prefix(consumed.size());
    line_ += static_cast<std::size_t>(std::ranges::count(consumed, '\n'));
    return consumed;
  }

  bool skip_comment() {
    return remaining_.starts_with("//") && !consume(remaining_.find_first_of("\r\n")).empty();
  }

  void skip_whitespace() {
    do {
      remaining_ = support::strip_byte_order_mark(remaining_);
    } while (skip_comment() || !consume(remaining_.find_first_not_of(" \t\r\n")).empty());
  }

  [[nodiscard]] std::size_t measure_string() const {
    std::size_t end = 1;
    while (end < remaining_.size() && remaining_[end] != '"' && remaining_[end] != '\n')
      end += remaining_[end] == '\\' ? 2U : 1U;
    if (end >= remaining_.size() || remaining_[end] == '\n')
      throw support::InputError(file_name_, line_, "bad JSON: a string is not closed");
    return end + 1;
  }

  std::string file_name_;
  std::string_view remaining_;
  std::size_t line_ = 1;
  transcript::JsonParser parser_;
  /// The line numbers of the opening brackets in the last value, except those that are already tables.
  std::deque<std::size_t> bracket_lines_;
  std::deque<Table> tables_;
};

/// Whether `value[key]` approximately names a `Record`. A game may also use `op` or `event` as a key.
template <class Record>
bool resembles_record(const Json& value, std::string_view key) {
  const Json* field = value.find(key);
  const auto* name = field != nullptr ? field->get<std::string>() : nullptr;
  if (name == nullptr) return false;
  // Beside geometry, a name without a dot, such as "kill", is more likely to be the game's.
  const bool has_extent =
      std::ranges::any_of(transcript::make_name_array("shape", "radius", "size", "points", "zones", "outer"),
                          [&](std::string_view extent_key) { return value.find(extent_key) != nullptr; });
  return transcript::find_alternative<typename Record::Body::Variant>([&]<class T>(std::type_identity<T>) {
    const std::string_view record_name = T::kind.name;
    const std::size_t max_edit_distance = record_name.size() < 4 ? 0 : 2;
    return (!has_extent || record_name.find('.') != std::string_view::npos) &&
           name->size() <= record_name.size() + max_edit_distance &&
           support::compute_indel_distance(*name, record_name) <= max_edit_distance;
  });
}

}  // namespace

std::vector<Definition> find_json_definitions(const std::string& file_name, std::string_view text) {
  JsonValueReader reader(file_name, text);
  std::vector<hosts::RootTable> roots;
  while (Json* value = reader.read_next()) roots.push_back({"", file_name, &reader.convert_to_table(*value)});
  return find_definitions(roots);
}

bool is_transcript_text(std::string_view text) try {
  constexpr int max_value_count = 100;
  JsonValueReader reader("", text);
  for (int count = 0; count < max_value_count; ++count) {
    const Json* value = reader.read_next();
    if (value == nullptr) break;
    if (resembles_record<transcript::Op>(*value, "op") ||
        resembles_record<transcript::Event>(*value, "event"))
      return true;
  }
  return false;
} catch (const support::InputError&) {
  return false;
}

}  // namespace ringfence::lint
