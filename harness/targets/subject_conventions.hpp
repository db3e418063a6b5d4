#pragma once

#include "targets/subject_client.hpp"

namespace ringfence::targets {

/// A subject's implementation-defined choices that affect most cases, and so are compensated for.
struct Conventions {
  /// Positive angles go from +X toward -Y (Z7).
  bool is_clockwise = false;
  /// Packet fields are big-endian (W2).
  bool is_big_endian = false;
  /// Events have no `t`.
  bool is_untimed = false;
};

/// Runs a few short scenarios on `client`. A response that fits neither convention counts as the library's,
/// so that the cases report it.
[[nodiscard]] Conventions detect_conventions(SubjectClient& client);

/// Negates every `yaw` and `rotation` in `op` and its nested ops. Returns whether any was nonzero.
bool negate_angles(transcript::Op& op);
/// Negates every `heading` in a result.
void negate_headings(transcript::Event& event);

}  // namespace ringfence::targets
