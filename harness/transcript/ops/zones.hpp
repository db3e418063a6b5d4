#pragma once

#include "transcript/ops/common.hpp"

namespace ringfence::transcript::op {

struct ZonePrepare {
  static constexpr RecordKind kind{50, "zone.prepare"};
  std::string as{};
  Json zone{};

  static void describe(auto&& field) {
    field("as", &ZonePrepare::as);
    field("zone", &ZonePrepare::zone, JsonSchemaKind::zone);
  }
};

struct ZoneContains {
  static constexpr RecordKind kind{51, "zone.contains"};
  Json zone{};
  Json point{};
  std::optional<Json> options{};

  static void describe(auto&& field) {
    field("zone", &ZoneContains::zone, JsonSchemaKind::zone);
    field("point", &ZoneContains::point, JsonSchemaKind::point);
    field("options", &ZoneContains::options, JsonSchemaKind::options);
  }
};

struct ZoneBounds {
  static constexpr RecordKind kind{52, "zone.bounds"};
  Json zone{};

  static void describe(auto&& field) { field("zone", &ZoneBounds::zone, JsonSchemaKind::zone); }
};

struct ZoneContainsPlayer {
  static constexpr RecordKind kind{53, "zone.containsPlayer"};
  PlayerRef player{};
  Json zone{};
  std::optional<Json> options{};

  static void describe(auto&& field) {
    field("player", &ZoneContainsPlayer::player);
    field("zone", &ZoneContainsPlayer::zone, JsonSchemaKind::zone);
    field("options", &ZoneContainsPlayer::options, JsonSchemaKind::options);
  }
};

struct ZonePlayersIn {
  static constexpr RecordKind kind{54, "zone.playersIn"};
  Json zone{};
  std::optional<Json> options{};

  static void describe(auto&& field) {
    field("zone", &ZonePlayersIn::zone, JsonSchemaKind::zone);
    field("options", &ZonePlayersIn::options, JsonSchemaKind::options);
  }
};

struct ZoneCreate {
  static constexpr RecordKind kind{55, "zone.create"};
  PlayerRef player{};
  std::string owner{};
  Json zone{};

  static void describe(auto&& field) {
    field("player", &ZoneCreate::player);
    field("owner", &ZoneCreate::owner);
    field("zone", &ZoneCreate::zone, JsonSchemaKind::zone);
  }
};

template <const RecordKind& record_kind>
struct ZoneHandleOp {
  static constexpr RecordKind kind = record_kind;
  PlayerRef player{};
  std::string owner{};
  std::int64_t handle{};

  static void describe(auto&& field) {
    field("player", &ZoneHandleOp::player);
    field("owner", &ZoneHandleOp::owner);
    field("handle", &ZoneHandleOp::handle);
  }
};

inline constexpr RecordKind zone_crossings_kind{61, "zone.crossings"};
using ZoneCrossings = ZoneHandleOp<zone_crossings_kind>;
inline constexpr RecordKind zone_remove_kind{56, "zone.remove"};
using ZoneRemove = ZoneHandleOp<zone_remove_kind>;
inline constexpr RecordKind zone_inside_kind{57, "zone.inside"};
using ZoneInside = ZoneHandleOp<zone_inside_kind>;

inline constexpr RecordKind zone_poll_kind{58, "zone.poll"};
using ZonePoll = PlayerOp<zone_poll_kind>;

struct ZoneStopOwner {
  static constexpr RecordKind kind{59, "zone.stopOwner"};
  PlayerRef player{};
  std::string owner{};

  static void describe(auto&& field) {
    field("player", &ZoneStopOwner::player);
    field("owner", &ZoneStopOwner::owner);
  }
};

}  // namespace ringfence::transcript::op
