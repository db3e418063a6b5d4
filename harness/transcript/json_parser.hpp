#pragma once

#include <memory>
#include <string_view>

#include "support/errors.hpp"
#include "transcript/json.hpp"
#include "transcript/limits.hpp"

namespace ringfence::transcript {

/// Exposes the cause and the byte offset, from which a caller with multi-line text can compute the line.
struct JsonSyntaxError : support::InvalidRecordError {
  /// `static_cause` is not copied, so it must be a literal.
  explicit JsonSyntaxError(std::string_view static_cause, std::optional<std::size_t> byte_offset = {});

  std::string_view cause;
  std::optional<std::size_t> offset;
};

/// Wraps simdjson's parser, and enforces the depth and the value count of limits.hpp.
class JsonParser {
 public:
  JsonParser();
  ~JsonParser();

  /// Parses one object, and drops its null members at any depth. Throws `InvalidRecordError`.
  /// The result is valid until the next call, which reuses its memory.
  Json& parse_object(std::string_view text);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Throws `InvalidRecordError` for a duplicate key, since JSON parsers disagree about which value applies.
void require_unique_keys(const Json::Object& members);

}  // namespace ringfence::transcript
