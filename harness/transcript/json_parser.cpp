#include "transcript/json_parser.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <cmath>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace ringfence::transcript {
namespace {

namespace ondemand = simdjson::ondemand;

template <class T>
T& get_or_emplace(Json& json) {
  T* existing = json.get<T>();
  return existing != nullptr ? *existing : json.value.emplace<T>();
}

/// Returns the element at `index`, at most `elements.size()`. An existing one retains its allocated memory.
template <class T>
T& get_or_append(std::vector<T>& elements, std::size_t index) {
  return index < elements.size() ? elements[index] : elements.emplace_back();
}

double read_number(ondemand::value& value) {
  const std::string_view token = value.raw_json_token();
  const double number = value.get_double();
  // 2^53 + 1 lies halfway between two doubles. Round away from 0, or it would read as the valid id 2^53.
  const bool is_halfway =
      std::abs(number) == static_cast<double>(max_integer) && token.find("9007199254740993") <= 1;
  return is_halfway ? std::copysign(static_cast<double>(max_integer + 2), number) : number;
}

bool is_null(const Json::Member& member) { return member.value.get<std::monostate>() != nullptr; }

void read_value(ondemand::value value, Json& json, RecordSizeLimiter& limiter, std::size_t depth);

void read_object(ondemand::object object, Json& json, RecordSizeLimiter& limiter, std::size_t depth) {
  limiter.add_values(0, depth);
  auto& members = get_or_emplace<Json::Object>(json);
  std::size_t count = 0;
  bool has_null_member = false;
  for (auto field : object) {
    Json::Member& member = get_or_append(members, count++);
    member.key = std::string_view(field.unescaped_key());
    read_value(field.value(), member.value, limiter, depth);
    has_null_member = has_null_member || is_null(member);
  }
  members.resize(count);
  require_unique_keys(members);
  if (has_null_member) std::erase_if(members, is_null);
}

void read_array(ondemand::array array, Json& json, RecordSizeLimiter& limiter, std::size_t depth) {
  limiter.add_values(0, depth);
  auto& items = get_or_emplace<Json::Array>(json);
  std::size_t count = 0;
  for (auto item : array) read_value(item.value(), get_or_append(items, count++), limiter, depth);
  items.resize(count);
}

void read_value(ondemand::value value, Json& json, RecordSizeLimiter& limiter, std::size_t depth) {
  limiter.add_values(1, depth);
  switch (value.type()) {
    case ondemand::json_type::object:
      read_object(value.get_object(), json, limiter, depth + 1);
      break;
    case ondemand::json_type::array:
      read_array(value.get_array(), json, limiter, depth + 1);
      break;
    case ondemand::json_type::number:
      json.value = read_number(value);
      break;
    case ondemand::json_type::string:
      get_or_emplace<std::string>(json) = std::string_view(value.get_string());
      break;
    case ondemand::json_type::boolean:
      json.value = static_cast<bool>(value.get_bool());
      break;
    default:
      if (!value.is_null()) throw simdjson::simdjson_error(simdjson::N_ATOM_ERROR);
      json.value = std::monostate();
  }
}

std::string_view describe_syntax_error(simdjson::error_code error, std::string_view remaining_text = "") {
  if (remaining_text.starts_with("NaN") || remaining_text.starts_with("Infinity") ||
      remaining_text.starts_with("-Infinity"))
    return R"(write "nan", "inf" or "-inf", in quotes)";
  switch (error) {
    case simdjson::UTF8_ERROR:
      return "the text is not UTF-8";
    case simdjson::UNCLOSED_STRING:
      return "a string is not closed";
    case simdjson::UNESCAPED_CHARS:
      return "a string contains an unescaped control character";
    case simdjson::STRING_ERROR:
      return "a string contains an invalid escape sequence";
    case simdjson::NUMBER_ERROR:
      return R"(a number is malformed or too large (infinity is "inf"))";
    case simdjson::INCOMPLETE_ARRAY_OR_OBJECT:
      return "the object is not closed at the end of the line";
    default:
      return "a comma, colon, quote, bracket or value is missing or misplaced";
  }
}

}  // namespace

JsonSyntaxError::JsonSyntaxError(std::string_view static_cause, std::optional<std::size_t> byte_offset)
    : support::InvalidRecordError(
          byte_offset ? fmt::format("bad JSON near column {}: {}", *byte_offset + 1, static_cause)
                      : fmt::format("bad JSON: {}", static_cause)),
      cause(static_cause),
      offset(byte_offset) {}

struct JsonParser::State {
  ondemand::parser parser;
  std::string buffer;  // The text, followed by the padding that simdjson requires.
  Json json;
};

JsonParser::JsonParser() : state_(std::make_unique<State>()) {}

JsonParser::~JsonParser() = default;

Json& JsonParser::parse_object(std::string_view text) {
  if (!text.starts_with('{'))
    throw support::InvalidRecordError("a line must be one JSON object, or a // comment");
  std::string& buffer = state_->buffer;
  buffer.assign(text).append(simdjson::SIMDJSON_PADDING, ' ');

  ondemand::document document;
  const auto status = state_->parser.iterate(buffer.data(), text.size(), buffer.size()).get(document);
  if (status != simdjson::SUCCESS) throw JsonSyntaxError(describe_syntax_error(status));
  const char* location = nullptr;
  try {
    RecordSizeLimiter limiter;
    read_object(document.get_object(), state_->json, limiter, 1);
  } catch (const simdjson::simdjson_error& error) {
    if (document.current_location().get(location) != simdjson::SUCCESS)
      throw JsonSyntaxError(describe_syntax_error(error.error()));
    throw JsonSyntaxError(describe_syntax_error(error.error(), location), location - buffer.data());
  }
  if (document.current_location().get(location) == simdjson::SUCCESS)
    throw JsonSyntaxError("unexpected text after the object", location - buffer.data());
  return state_->json;
}

void require_unique_keys(const Json::Object& members) {
  const auto throw_duplicate = [](std::string_view key) {
    throw support::InvalidRecordError(fmt::format("duplicate key {}", support::quote_string(key)));
  };
  constexpr std::size_t max_linear_search_size = 16;
  if (members.size() <= max_linear_search_size) {
    for (auto member = members.begin(); member != members.end(); ++member) {
      if (std::ranges::find(members.begin(), member, member->key, &Json::Member::key) != member)
        throw_duplicate(member->key);
    }
    return;
  }
  std::vector<std::string_view> keys;
  keys.reserve(members.size());
  for (const Json::Member& member : members) keys.emplace_back(member.key);
  std::ranges::sort(keys);
  if (const auto duplicate = std::ranges::adjacent_find(keys); duplicate != keys.end())
    throw_duplicate(*duplicate);
}

}  // namespace ringfence::transcript
