#pragma once

#include "transcript/events/server.hpp"

namespace ringfence::transcript::event {

template <const RecordKind& record_kind>
struct ZoneEvent {
  static constexpr RecordKind kind = record_kind;
  std::optional<std::int64_t> player{};
  std::optional<std::string> name{};
  std::optional<std::string> id{};
  std::optional<std::int64_t> handle{};

  static void describe(auto&& field) {
    field("player", &ZoneEvent::player);
    field("name", &ZoneEvent::name);
    field("id", &ZoneEvent::id);
    field("handle", &ZoneEvent::handle);
  }
};

inline constexpr RecordKind zone_enter_kind{150, "Zone.Enter"};
using ZoneEnter = ZoneEvent<zone_enter_kind>;
inline constexpr RecordKind zone_exit_kind{151, "Zone.Exit"};
using ZoneExit = ZoneEvent<zone_exit_kind>;

template <const RecordKind& record_kind>
struct LinkEvent {
  static constexpr RecordKind kind = record_kind;
  std::optional<std::int64_t> player{};
  std::optional<PacketName> name{};
  std::optional<std::int64_t> serial{};

  static void describe(auto&& field) {
    field("player", &LinkEvent::player);
    field("name", &LinkEvent::name);
    field("serial", &LinkEvent::serial);
  }
};

inline constexpr RecordKind link_dropped_kind{160, "Link.Dropped"};
using LinkDropped = LinkEvent<link_dropped_kind>;
inline constexpr RecordKind link_delivered_kind{161, "Link.Delivered"};
using LinkDelivered = LinkEvent<link_delivered_kind>;

template <const RecordKind& record_kind>
struct ClientEvent {
  static constexpr RecordKind kind = record_kind;
  std::optional<std::int64_t> player{};

  static void describe(auto&& field) { field("player", &ClientEvent::player); }
};

inline constexpr RecordKind client_awake_kind{162, "Client.Awake"};
using ClientAwake = ClientEvent<client_awake_kind>;
inline constexpr RecordKind client_asleep_kind{163, "Client.Asleep"};
using ClientAsleep = ClientEvent<client_asleep_kind>;

struct VisualCreated {
  static constexpr RecordKind kind{164, "Visual.Created"};
  std::optional<std::int64_t> player{};
  std::optional<std::int64_t> visual{};
  std::optional<std::int64_t> id{};

  static void describe(auto&& field) {
    field("player", &VisualCreated::player);
    field("visual", &VisualCreated::visual);
    field("id", &VisualCreated::id);
  }
};

struct VisualAcquired {
  static constexpr RecordKind kind{165, "Visual.Acquired"};
  std::optional<std::int64_t> player{};
  std::optional<std::int64_t> visual{};
  std::optional<std::int64_t> serial{};
  std::optional<Point> position{};
  std::optional<double> duration{};

  static void describe(auto&& field) {
    field("player", &VisualAcquired::player);
    field("visual", &VisualAcquired::visual);
    field("serial", &VisualAcquired::serial);
    field("position", &VisualAcquired::position);
    field("duration", &VisualAcquired::duration);
  }
};

struct VisualMoved {
  static constexpr RecordKind kind{166, "Visual.Moved"};
  std::optional<std::int64_t> player{};
  std::optional<std::int64_t> visual{};
  std::optional<Point> position{};
  std::optional<std::int64_t> bulk{};

  static void describe(auto&& field) {
    field("player", &VisualMoved::player);
    field("visual", &VisualMoved::visual);
    field("position", &VisualMoved::position);
    field("bulk", &VisualMoved::bulk);
  }
};

template <const RecordKind& record_kind>
struct VisualEvent {
  static constexpr RecordKind kind = record_kind;
  std::optional<std::int64_t> player{};
  std::optional<std::int64_t> visual{};

  static void describe(auto&& field) {
    field("player", &VisualEvent::player);
    field("visual", &VisualEvent::visual);
  }
};

inline constexpr RecordKind visual_cleared_kind{167, "Visual.Cleared"};
using VisualCleared = VisualEvent<visual_cleared_kind>;
inline constexpr RecordKind visual_quieted_kind{168, "Visual.Quieted"};
using VisualQuieted = VisualEvent<visual_quieted_kind>;
inline constexpr RecordKind visual_released_kind{169, "Visual.Released"};
using VisualReleased = VisualEvent<visual_released_kind>;
inline constexpr RecordKind visual_destroyed_kind{170, "Visual.Destroyed"};
using VisualDestroyed = VisualEvent<visual_destroyed_kind>;

template <const RecordKind& record_kind>
struct HookEvent {
  static constexpr RecordKind kind = record_kind;
  std::optional<std::int64_t> player{};
  std::optional<std::int64_t> visual{};
  std::optional<double> seed{};

  static void describe(auto&& field) {
    field("player", &HookEvent::player);
    field("visual", &HookEvent::visual);
    field("seed", &HookEvent::seed);
  }
};

inline constexpr RecordKind hook_acquire_kind{171, "Hook.Acquire"};
using HookAcquire = HookEvent<hook_acquire_kind>;
inline constexpr RecordKind hook_retire_kind{173, "Hook.Retire"};
using HookRetire = HookEvent<hook_retire_kind>;

struct HookRender {
  static constexpr RecordKind kind{172, "Hook.Render"};
  std::optional<std::int64_t> player{};
  std::optional<std::int64_t> visual{};
  std::optional<double> seed{};
  std::optional<double> age{};
  std::optional<double> inner{};
  std::optional<double> outer{};
  std::optional<double> duration{};

  static void describe(auto&& field) {
    field("player", &HookRender::player);
    field("visual", &HookRender::visual);
    field("seed", &HookRender::seed);
    field("age", &HookRender::age);
    field("inner", &HookRender::inner);
    field("outer", &HookRender::outer);
    field("duration", &HookRender::duration);
  }
};

}  // namespace ringfence::transcript::event
