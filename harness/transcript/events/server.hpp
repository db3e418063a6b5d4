#pragma once

#include "transcript/fields.hpp"

namespace ringfence::transcript::event {

enum class RetireReason : std::uint8_t { duration, stop, anchor, curve, destroy };
constexpr auto get_enumerator_names(RetireReason /*tag*/) {
  return make_name_array("duration", "stop", "anchor", "curve", "destroy");
}

enum class PacketName : std::uint8_t { spawn, retire };
constexpr auto get_enumerator_names(PacketName /*tag*/) {
  return make_name_array("CKHZ_Spawn", "CKHZ_Retire");
}

enum class EndReason : std::uint8_t { duration, removed, hazard, session };
constexpr auto get_enumerator_names(EndReason /*tag*/) {
  return make_name_array("duration", "removed", "hazard", "session");
}

struct Result {
  static constexpr RecordKind kind{128, "Result"};
  std::optional<Json> value{};
  std::optional<std::string> error{};

  static void describe(auto&& field) {
    field("value", &Result::value);
    field("error", &Result::error);
  }
};

struct Warning {
  static constexpr RecordKind kind{129, "Warning"};
  std::optional<std::string> message{};

  static void describe(auto&& field) { field("message", &Warning::message); }
};

struct Packet {
  static constexpr RecordKind kind{130, "Packet"};
  std::optional<PacketName> name{};
  std::optional<Bytes> payload{};

  static void describe(auto&& field) {
    field("name", &Packet::name);
    field("payload", &Packet::payload);
  }
};

struct HazardSpawned {
  static constexpr RecordKind kind{131, "Hazard.Spawned"};
  std::optional<std::int64_t> serial{};
  std::optional<std::int64_t> id{};

  static void describe(auto&& field) {
    field("serial", &HazardSpawned::serial);
    field("id", &HazardSpawned::id);
  }
};

template <const RecordKind& record_kind>
struct HazardPlayerEvent {
  static constexpr RecordKind kind = record_kind;
  std::optional<std::int64_t> serial{};
  std::optional<std::int64_t> player{};

  static void describe(auto&& field) {
    field("serial", &HazardPlayerEvent::serial);
    field("player", &HazardPlayerEvent::player);
  }
};

inline constexpr RecordKind hazard_entered_kind{132, "Hazard.Entered"};
using HazardEntered = HazardPlayerEvent<hazard_entered_kind>;
inline constexpr RecordKind hazard_left_kind{133, "Hazard.Left"};
using HazardLeft = HazardPlayerEvent<hazard_left_kind>;

struct HazardRetired {
  static constexpr RecordKind kind{134, "Hazard.Retired"};
  std::optional<std::int64_t> serial{};
  std::optional<RetireReason> reason{};

  static void describe(auto&& field) {
    field("serial", &HazardRetired::serial);
    field("reason", &HazardRetired::reason);
  }
};

template <const RecordKind& record_kind>
struct EffectStacksEvent {
  static constexpr RecordKind kind = record_kind;
  std::optional<std::int64_t> player{};
  std::optional<std::string> effect{};
  std::optional<std::int64_t> stacks{};

  static void describe(auto&& field) {
    field("player", &EffectStacksEvent::player);
    field("effect", &EffectStacksEvent::effect);
    field("stacks", &EffectStacksEvent::stacks);
  }
};

inline constexpr RecordKind effect_applied_kind{140, "Effect.Applied"};
using EffectApplied = EffectStacksEvent<effect_applied_kind>;
inline constexpr RecordKind effect_tick_kind{141, "Effect.Tick"};
using EffectTick = EffectStacksEvent<effect_tick_kind>;

struct EffectEnded {
  static constexpr RecordKind kind{142, "Effect.Ended"};
  std::optional<std::int64_t> player{};
  std::optional<std::string> effect{};
  std::optional<EndReason> reason{};

  static void describe(auto&& field) {
    field("player", &EffectEnded::player);
    field("effect", &EffectEnded::effect);
    field("reason", &EffectEnded::reason);
  }
};

}  // namespace ringfence::transcript::event
