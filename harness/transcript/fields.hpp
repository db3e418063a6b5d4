#pragma once

// The types with which ops and events describe their fields. Each op and event has a `kind`, and a `describe`
// that calls `field(name, member)` or `field(name, member, constraint)` for its fields in their stored order.
// Both encodings, validation, matching, mutation and shrinking all use that description.
// Records with the same fields are distinct instances of one template. It takes the kind by reference, since
// a kind passed by value would be spelled out in every symbol that names the variant of all records.
//
// Tags and the order of fields, enumerators and `Anchor` alternatives are in the .trace format: only append.

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "transcript/json.hpp"

namespace ringfence::transcript {

/// Identifies an op or an event: by `tag` in a .trace, and by `name` in a .jsonl.
struct RecordKind {
  std::uint8_t tag;
  std::string_view name;
};

/// Inclusive bounds of a number, or of each number in a list. The default for integers is +-`max_integer`.
struct Range {
  double min;
  double max;
};

inline constexpr Range seconds_range{0, 1e9};
inline constexpr Range rate_range{0.001, 1000};
inline constexpr Range probability_range{0, 1};
inline constexpr Range repeat_count_range{0, 1e6};
inline constexpr Range serial_range{1, 65535};
inline constexpr Range entity_range{1, max_integer};

/// The constraint of a `Json` field: it selects the known keys from definition_keys.hpp.
enum class JsonSchemaKind : std::uint8_t { zone, point, options, curve };

using Bytes = std::vector<std::uint8_t>;

struct Point {
  double x = 0;
  double y = 0;
  double z = 0;
};

/// Parses `[x,y,z]` or `{"x":..,"y":..,"z":..}`, finite or not. Returns nullopt for any other value.
[[nodiscard]] std::optional<Point> parse_point(const Json& json);

/// A player's id, or "$" for the player of the event being handled.
struct PlayerRef {
  std::int64_t id = 0;
  bool is_event_player = false;
};

struct EntityRef {
  std::int64_t id = 1;
};

using Anchor = std::variant<Point, EntityRef, PlayerRef>;

/// The label that refers to the hazard of the event being handled.
inline constexpr std::string_view event_hazard_label = "$";

/// Each enum has a function `get_enumerator_names(Enum)` that returns such an array, in the order of its
/// enumerators.
constexpr auto make_name_array(auto... literals) { return std::array{std::string_view(literals)...}; }

template <class Enum>
  requires std::is_enum_v<Enum>
constexpr std::string_view get_name(Enum value) {
  return get_enumerator_names(value).at(static_cast<std::size_t>(value));
}

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

/// Calls `visit(name, value)` for each field of the op or event in the variant `body`.
void for_each_field(auto& body, const auto& visit) {
  std::visit(
      [&]<class T>(T& record) {
        T::describe(
            [&](std::string_view name, auto member, auto... /*constraint*/) { visit(name, record.*member); });
      },
      body);
}

/// Calls `visit(std::type_identity<T>{})` for the alternatives of a variant until one returns true.
template <class Variant>
constexpr bool find_alternative(auto&& visit) {
  return [&]<class... Ts>(std::type_identity<std::variant<Ts...>>) {
    return (visit(std::type_identity<Ts>{}) || ...);
  }(std::type_identity<Variant>{});
}

}  // namespace ringfence::transcript
