#pragma once

// Decodes a fuzzer's input as a scenario. Any input gives a well-formed scenario, which may be empty.

#include "transcript/op.hpp"

namespace ringfence::fuzz {

/// Parses a transcript and returns its ops, except assertions. Returns no ops if `input` is invalid.
[[nodiscard]] transcript::Ops decode_scenario(std::string_view input);
/// Returns a zone and queries on it.
[[nodiscard]] transcript::Ops decode_geometry(std::string_view input);
/// Returns a hazard client and frames for it to receive.
[[nodiscard]] transcript::Ops decode_wire(std::string_view input);

}  // namespace ringfence::fuzz
