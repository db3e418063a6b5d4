#pragma once

#include <iosfwd>

namespace ringfence::targets {

/// Serves the library as a subject until `in` ends: the reference for the subject's side of the protocol.
/// Throws `FatalError` for an invalid line.
void serve_library(std::istream& in, std::ostream& out);

}  // namespace ringfence::targets
