#pragma once

// Ops and events as text. Users' strings are always quoted, with every control character escaped.

#include <string>

#include "transcript/op.hpp"

namespace ringfence::transcript {

/// These append one line of JSON to `out`, without a newline. Numbers round-trip exactly.
void append_json(std::string& out, const Op& op);
void append_json(std::string& out, const Event& event);
void append_json(std::string& out, const Json& json);

template <class T>
[[nodiscard]] std::string to_json(const T& value) {
  std::string out;
  append_json(out, value);
  return out;
}

[[nodiscard]] std::string to_jsonl(const Ops& ops);

/// These return text such as `move player=7 position=[12,0,0]`, without `t`, truncated to 200 bytes.
[[nodiscard]] std::string format_summary(const Op& op);
[[nodiscard]] std::string format_summary(const Event& event);

}  // namespace ringfence::transcript
