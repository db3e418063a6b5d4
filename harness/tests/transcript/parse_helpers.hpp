#pragma once

// Builds records from JSON text. These do not run `Validator`.

#include "test_support.hpp"
#include "transcript/json_parser.hpp"
#include "transcript/record_parser.hpp"

namespace ringfence::test {

inline transcript::Record parse_line(std::string_view line) {
  transcript::Record record;
  parse_record(transcript::JsonParser().parse_object(line), record);
  return record;
}

inline transcript::Op parse_op(std::string_view line) {
  return std::get<transcript::Op>(parse_line(line).body);
}

inline transcript::Event parse_event(std::string_view line) {
  return std::get<transcript::Event>(parse_line(line).body);
}

}  // namespace ringfence::test
