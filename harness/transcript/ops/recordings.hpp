#pragma once

// Ops that only recordings of live games need. `when` is in op.hpp, since it contains ops.

#include "transcript/ops/common.hpp"
#include "transcript/ops/hazards.hpp"

namespace ringfence::transcript::op {

struct AdvanceHold {
  static constexpr RecordKind kind{8, "advance.hold"};
  std::int64_t after{};

  static void describe(auto&& field) { field("after", &AdvanceHold::after, Range{0, max_integer}); }
};

struct Warn {
  static constexpr RecordKind kind{9, "warn"};
  std::string message{};

  static void describe(auto&& field) { field("message", &Warn::message); }
};

inline constexpr RecordKind forgive_kind{20, "forgive"};
using Forgive = PlayerOp<forgive_kind>;

struct HazardRadii {
  static constexpr RecordKind kind{37, "hazard.radii"};
  std::string hazard{};
  std::optional<double> inner{};
  std::optional<double> outer{};
  std::optional<std::string> throws{};

  static void describe(auto&& field) {
    field("hazard", &HazardRadii::hazard);
    field("inner", &HazardRadii::inner);
    field("outer", &HazardRadii::outer);
    field("throws", &HazardRadii::throws);
  }
};

struct HazardRestart {
  static constexpr RecordKind kind{38, "hazard.restart"};
  std::optional<double> tick_rate{};
  std::optional<bool> skip_loop{};
  std::optional<Up> up{};
  std::optional<std::int64_t> first_serial{};

  static void describe(auto&& field) {
    field("tickRate", &HazardRestart::tick_rate, rate_range);
    field("skipLoop", &HazardRestart::skip_loop);
    field("up", &HazardRestart::up);
    field("firstSerial", &HazardRestart::first_serial, serial_range);
  }
};

struct ZoneRestart {
  static constexpr RecordKind kind{60, "zone.restart"};
  PlayerRef player{};
  std::optional<bool> skip_loop{};
  std::optional<std::int64_t> first_handle{};

  static void describe(auto&& field) {
    field("player", &ZoneRestart::player);
    field("skipLoop", &ZoneRestart::skip_loop);
    field("firstHandle", &ZoneRestart::first_handle, Range{1, 1e15});
  }
};

inline constexpr RecordKind effect_restart_kind{95, "effect.restart"};
using EffectRestart = EmptyOp<effect_restart_kind>;

}  // namespace ringfence::transcript::op
