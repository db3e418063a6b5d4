#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace ringfence::transcript {

/// Integers up to this magnitude are exact as doubles, and so in every language that reads a transcript.
inline constexpr std::int64_t max_integer = std::int64_t{1} << 53;

/// A JSON value: a definition that the library validates, or the result of a query. Objects preserve their
/// order and have no null members. Numbers are finite: the others are the strings "inf", "-inf" and "nan".
class Json {
 public:
  struct Member;
  using Array = std::vector<Json>;
  using Object = std::vector<Member>;
  /// The order of the alternatives is part of the .trace format.
  using Value = std::variant<std::monostate, bool, double, std::string, Array, Object>;

  Json();
  Json(bool flag);
  Json(double number);
  Json(int number);
  Json(std::int64_t number);
  Json(const char* text);
  Json(std::string text);
  Json(Array items);
  Json(Object members);

  /// Returns the value if it is a `T`, or null.
  template <class T>
  [[nodiscard]] const T* get() const {
    return std::get_if<T>(&value);
  }
  template <class T>
  [[nodiscard]] T* get() {
    return std::get_if<T>(&value);
  }

  /// Returns the value if it is a number or one of "inf", "-inf" and "nan".
  [[nodiscard]] std::optional<double> number() const {
    const auto* finite = get<double>();
    return finite != nullptr ? *finite : parse_non_finite();
  }
  /// Returns the value if it is an integer of magnitude at most `max_integer`.
  [[nodiscard]] std::optional<std::int64_t> integer() const;
  /// Returns the member `key`, or null if it is missing or this is not an object.
  [[nodiscard]] const Json* find(std::string_view key) const;
  [[nodiscard]] Json* find(std::string_view key);

  Value value;

 private:
  [[nodiscard]] std::optional<double> parse_non_finite() const;
};

struct Json::Member {
  std::string key;
  Json value;
};

// These are defined here because they need `Member` to be complete.
inline Json::Json(bool flag) : value(flag) {}
inline Json::Json(int number) : value(static_cast<double>(number)) {}
inline Json::Json(std::int64_t number) : value(static_cast<double>(number)) {}
inline Json::Json(const char* text) : value(std::string(text)) {}
inline Json::Json(std::string text) : value(std::move(text)) {}

}  // namespace ringfence::transcript
