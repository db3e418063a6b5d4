#pragma once

#include <sstream>

#include "transcript/json_writer.hpp"
#include "transcript/stream.hpp"

namespace ringfence::test {

/// Returns the ops in the JSON Lines `text`. Throws if it is malformed.
inline transcript::Ops parse_jsonl_ops(const std::string& text) {
  std::istringstream in(text);
  return extract_ops(read_all(*transcript::make_reader(in, "input")));
}

/// Returns the ops in `text` as the writer formats them, for comparison with `to_jsonl`.
inline std::string normalize_jsonl(const std::string& text) { return to_jsonl(parse_jsonl_ops(text)); }

}  // namespace ringfence::test
