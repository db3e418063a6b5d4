#pragma once

#include <span>

#include "ringfence/kernel/kernel.hpp"

namespace ringfence::detail {

/// The private members of the kernel's classes that the library's systems use, and a game must not.
struct KernelAccess {
  static const Diagnostics& get_diagnostics(const Kernel& kernel) { return kernel.diagnostics_; }

  /// Returns the next `Hazard::ordinal`.
  static std::uint64_t allocate_ordinal(Kernel& kernel) { return ++kernel.spawn_count_; }

  /// Like `Bus::publish`, but the observer does not receive it as a call, and `event` is not copied unless it
  /// is queued. The caller must ensure that no handler can destroy `event`.
  static void publish_internal(Bus& bus, const Event& event) { bus.publish_internal(event); }

  /// Returns one slot for each player, in unspecified order.
  static std::span<const PlayerSlot> get_player_slots(const Roster& roster) { return roster.slots_; }

  /// Returns a number that changes whenever a player joins or leaves.
  static std::uint64_t get_membership_version(const Roster& roster) { return roster.membership_version_; }
};

}  // namespace ringfence::detail
