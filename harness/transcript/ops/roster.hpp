#pragma once

#include "transcript/ops/common.hpp"

namespace ringfence::transcript::op {

enum class EntityKind : std::uint8_t { part, model, other };
constexpr auto get_enumerator_names(EntityKind /*tag*/) { return make_name_array("part", "model", "other"); }

struct Join {
  static constexpr RecordKind kind{10, "join"};
  PlayerRef player{};
  std::optional<Point> position{};
  std::optional<std::string> name{};
  std::optional<std::int64_t> bucket{};

  static void describe(auto&& field) {
    field("player", &Join::player);
    field("position", &Join::position);
    field("name", &Join::name);
    field("bucket", &Join::bucket);
  }
};

struct Move {
  static constexpr RecordKind kind{11, "move"};
  PlayerRef player{};
  Point position{};
  std::optional<double> yaw{};

  static void describe(auto&& field) {
    field("player", &Move::player);
    field("position", &Move::position);
    field("yaw", &Move::yaw);
  }
};

template <const RecordKind& record_kind>
struct PlayerPositionOp {
  static constexpr RecordKind kind = record_kind;
  PlayerRef player{};
  Point position{};

  static void describe(auto&& field) {
    field("player", &PlayerPositionOp::player);
    field("position", &PlayerPositionOp::position);
  }
};

inline constexpr RecordKind teleport_kind{12, "teleport"};
using Teleport = PlayerPositionOp<teleport_kind>;
inline constexpr RecordKind respawn_kind{15, "respawn"};
using Respawn = PlayerPositionOp<respawn_kind>;

inline constexpr RecordKind kill_kind{13, "kill"};
using Kill = PlayerOp<kill_kind>;
inline constexpr RecordKind despawn_kind{14, "despawn"};
using Despawn = PlayerOp<despawn_kind>;
inline constexpr RecordKind leave_kind{17, "leave"};
using Leave = PlayerOp<leave_kind>;

struct Bucket {
  static constexpr RecordKind kind{16, "bucket"};
  PlayerRef player{};
  std::int64_t bucket{};

  static void describe(auto&& field) {
    field("player", &Bucket::player);
    field("bucket", &Bucket::bucket);
  }
};

struct EntityPlace {
  static constexpr RecordKind kind{18, "entity.place"};
  std::int64_t entity{};
  Point position{};
  std::optional<double> yaw{};
  std::optional<EntityKind> entity_kind{};

  static void describe(auto&& field) {
    field("entity", &EntityPlace::entity, entity_range);
    field("position", &EntityPlace::position);
    field("yaw", &EntityPlace::yaw);
    field("kind", &EntityPlace::entity_kind);
  }
};

struct EntityDestroy {
  static constexpr RecordKind kind{19, "entity.destroy"};
  std::int64_t entity{};

  static void describe(auto&& field) { field("entity", &EntityDestroy::entity, entity_range); }
};

}  // namespace ringfence::transcript::op
