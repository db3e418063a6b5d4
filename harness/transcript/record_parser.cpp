#include "transcript/record_parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "support/errors.hpp"
#include "support/suggestions.hpp"
#include "support/text.hpp"
#include "transcript/definition_keys.hpp"
#include "transcript/json_writer.hpp"

namespace ringfence::transcript {
namespace {

[[noreturn]] void throw_type_error(const Json& json, std::string_view expected) {
  throw support::InvalidRecordError(
      fmt::format("must be {}, not {}", expected, support::truncate_utf8(to_json(json), 60)));
}

template <class T>
T& require_type(Json& json, std::string_view expected) {
  T* value = json.get<T>();
  if (value == nullptr) throw_type_error(json, expected);
  return *value;
}

template <class T>
T require_type(const std::optional<T>& value, const Json& json, std::string_view expected) {
  if (!value) throw_type_error(json, expected);
  return *value;
}

/// Returns the index of `name`. Otherwise throws "unknown `category`", with a suggestion.
std::size_t find_name_index(Keys names, std::string_view name, std::string_view category) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end())
    throw support::InvalidRecordError(fmt::format("unknown {} {}{}", category, support::quote_string(name),
                                                  support::format_suggestion(name, names)));
  return static_cast<std::size_t>(found - names.begin());
}

void reject_unknown_keys(const Json::Object& members, Keys known_keys) {
  for (const Json::Member& member : members) find_name_index(known_keys, member.key, "field");
}

void read(Json& json, Op& op);
void read(Json& json, Event& event);

void read(Json& json, Json& out) { out = std::move(json); }
void read(Json& json, bool& out) { out = require_type<bool>(json, "true or false"); }
void read(Json& json, std::string& out) { out = require_type<std::string>(json, "a string"); }
void read(Json& json, double& out) { out = require_type(json.number(), json, "a number"); }
void read(Json& json, std::int64_t& out) {
  out = require_type(json.integer(), json, "an integer from -2^53 to 2^53");
}

void read(Json& json, Point& out) {
  if (const auto* members = json.get<Json::Object>()) reject_unknown_keys(*members, point_keys);
  out = require_type(parse_point(json), json, "a point, [x,y,z]");
}

void read(Json& json, PlayerRef& out) {
  const auto* text = json.get<std::string>();
  out.is_event_player = text != nullptr && *text == event_hazard_label;
  if (!out.is_event_player) read(json, out.id);
}

void read(Json& json, Anchor& out) {
  constexpr std::string_view expected = R"(a point, {"entity":N} or {"player":N})";
  auto* members = json.get<Json::Object>();
  if (members != nullptr) reject_unknown_keys(*members, make_name_array("entity", "player", "x", "y", "z"));
  if (json.find("entity") == nullptr && json.find("player") == nullptr) {
    out = require_type(parse_point(json), json, expected);
  } else if (members->size() != 1) {
    throw_type_error(json, expected);
  } else if (members->front().key == "entity") {
    read(members->front().value, out.emplace<EntityRef>().id);
  } else {
    read(members->front().value, out.emplace<PlayerRef>());
  }
}

void read(Json& json, Bytes& out) {
  constexpr std::string_view expected = "pairs of hex digits";
  const std::string& hex = require_type<std::string>(json, expected);
  if (hex.size() % 2 != 0) throw_type_error(json, expected);
  for (const char* pair = hex.data(); pair != hex.data() + hex.size(); pair += 2) {
    if (std::from_chars(pair, pair + 2, out.emplace_back(), 16).ptr != pair + 2)
      throw_type_error(json, expected);
  }
}

template <class Enum>
  requires std::is_enum_v<Enum>
void read(Json& json, Enum& out) {
  out = static_cast<Enum>(
      find_name_index(get_enumerator_names(out), require_type<std::string>(json, "a string"), "name"));
}

template <class T>
void read(Json& json, std::vector<T>& out) {
  for (Json& item : require_type<Json::Array>(json, "a list")) {
    try {
      read(item, out.emplace_back());
    } catch (const support::InvalidRecordError& error) {
      throw support::InvalidRecordError(fmt::format("item {}: {}", out.size(), error.what()));
    }
  }
}

/// Reads an object's members by name. `finish` then reports an unknown or a missing field.
class FieldReader {
 public:
  explicit FieldReader(Json& json) : members_(require_type<Json::Object>(json, "an object")) {}

  template <class T>
  void read_field(std::string_view name, T& out) {
    field_names_.at(field_count_++) = name;
    const auto member = std::ranges::find(members_, name, &Json::Member::key);
    if (member == members_.end()) {
      if (!is_optional<T> && missing_field_.empty()) missing_field_ = name;
      return;
    }
    ++read_count_;
    try {
      if constexpr (is_optional<T>) {
        read(member->value, out.emplace());
      } else {
        read(member->value, out);
      }
    } catch (const support::InvalidRecordError& error) {
      throw support::InvalidRecordError(fmt::format("\"{}\": {}", name, error.what()));
    }
  }

  /// Reports an unknown field first, since it is usually a misspelling of the missing one.
  void finish() const {
    if (read_count_ != members_.size())
      reject_unknown_keys(members_, std::span(field_names_).first(field_count_));
    if (!missing_field_.empty())
      throw support::InvalidRecordError(fmt::format("missing field \"{}\"", missing_field_));
  }

 private:
  Json::Object& members_;
  std::array<std::string_view, 12> field_names_;
  std::size_t field_count_ = 0;
  std::size_t read_count_ = 0;
  std::string_view missing_field_;
};

/// Reads the alternative of `body` that the field `key` names.
template <class... Ts>
void read_variant(FieldReader& reader, std::string_view key, std::variant<Ts...>& body) {
  using Body = std::variant<Ts...>;
  static constexpr std::array kind_names{Ts::kind.name...};
  static constexpr std::array<void (*)(FieldReader&, Body&), sizeof...(Ts)> read_functions{
      [](FieldReader& source, Body& target) {
        Ts& record = target.template emplace<Ts>();
        Ts::describe([&](std::string_view name, auto member, auto... /*constraint*/) {
          source.read_field(name, record.*member);
        });
      }...};

  std::optional<std::string> name;
  reader.read_field(key, name);
  if (!name) throw support::InvalidRecordError(fmt::format("missing field \"{}\"", key));
  const std::size_t index = find_name_index(kind_names, *name, key);
  try {
    read_functions.at(index)(reader, body);
    reader.finish();
  } catch (const support::InvalidRecordError& error) {
    throw support::InvalidRecordError(fmt::format("{}: {}", *name, error.what()));
  }
}

void read(Json& json, Op& op) {
  FieldReader reader(json);
  read_variant(reader, "op", op.body);
}

void read(Json& json, Event& event) {
  FieldReader reader(json);
  reader.read_field("t", event.t);
  read_variant(reader, "event", event.body);
}

[[noreturn]] void throw_missing_kind(const Json::Object& members) {
  const std::string hint =
      members.empty()
          ? ""
          : fmt::format(", but its first key is {}{}", support::quote_string(members.front().key),
                        support::format_suggestion(members.front().key, make_name_array("op", "event")));
  throw support::InvalidRecordError(R"(a record needs the key "op" or "event")" + hint);
}

}  // namespace

void parse_record(Json& object, Record& record) {
  if (object.find("op") != nullptr) {
    read(object, record.body.emplace<Op>());
  } else if (object.find("event") != nullptr) {
    read(object, record.body.emplace<Event>());
  } else {
    throw_missing_kind(*object.get<Json::Object>());
  }
}

}  // namespace ringfence::transcript
