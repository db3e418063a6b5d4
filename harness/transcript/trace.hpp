#pragma once

// The .trace container: a header, blocks of records and an end marker. docs/reference/trace-format.md has the
// layout.

#include "transcript/stream.hpp"

namespace ringfence::transcript {

/// No JSON text starts with the first byte. The other bytes detect a transfer that converts line endings.
inline constexpr std::string_view trace_magic = "\x89RFT\r\n\x1a\n";
inline constexpr std::uint32_t trace_version = 1;

/// This call and the source throw `TruncatedTraceError` or `CorruptTraceError` for a damaged file, and
/// `FatalError` for an empty or unreadable file or another format version.
[[nodiscard]] std::unique_ptr<Source> make_trace_reader(std::istream& in, std::string name);
[[nodiscard]] std::unique_ptr<Sink> make_trace_writer(std::ostream& out);

}  // namespace ringfence::transcript
