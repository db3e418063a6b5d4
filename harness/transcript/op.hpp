#pragma once

#include <utility>

#include "transcript/event.hpp"
#include "transcript/ops/clients.hpp"
#include "transcript/ops/effects.hpp"
#include "transcript/ops/hazards.hpp"
#include "transcript/ops/recordings.hpp"
#include "transcript/ops/roster.hpp"
#include "transcript/ops/zones.hpp"

namespace ringfence::transcript {

struct Op;
using Ops = std::vector<Op>;

namespace op {

/// The topics of the bus. `on` can handle those up to `zone_exit`.
enum class Topic : std::uint8_t {
  hazard_spawned,
  hazard_entered,
  hazard_left,
  hazard_retired,
  zone_enter,
  zone_exit,
  effect_applied,
  effect_tick,
  effect_ended,
  session_end,
  forgive
};
constexpr auto get_enumerator_names(Topic /*tag*/) {
  return make_name_array("Hazard.Spawned", "Hazard.Entered", "Hazard.Left", "Hazard.Retired", "Zone.Enter",
                         "Zone.Exit", "Effect.Applied", "Effect.Tick", "Effect.Ended", "Kernel.SessionEnd",
                         "AntiExploit.Forgive");
}

struct Config {
  static constexpr RecordKind kind{1, "config"};
  std::optional<double> tick_rate{};
  std::optional<bool> skip_loop{};
  std::optional<Up> up{};
  std::optional<std::int64_t> first_serial{};
  std::optional<std::vector<Family>> ignore{};

  static void describe(auto&& field) {
    field("tickRate", &Config::tick_rate, rate_range);
    field("skipLoop", &Config::skip_loop);
    field("up", &Config::up);
    field("firstSerial", &Config::first_serial, serial_range);
    field("ignore", &Config::ignore);
  }
};

struct Advance {
  static constexpr RecordKind kind{2, "advance"};
  double seconds{};
  std::optional<bool> stall{};

  static void describe(auto&& field) {
    field("seconds", &Advance::seconds, seconds_range);
    field("stall", &Advance::stall);
  }
};

struct On {
  static constexpr RecordKind kind{3, "on"};
  Topic event{};
  std::optional<std::int64_t> times{};
  Ops body;

  static void describe(auto&& field) {
    field("event", &On::event);
    field("times", &On::times, repeat_count_range);
    field("do", &On::body);
  }
};

struct When {
  static constexpr RecordKind kind{7, "when"};
  Topic event{};
  std::optional<std::string> hazard{};
  std::optional<std::int64_t> player_filter{};
  std::optional<std::string> name{};
  std::optional<std::int64_t> skip{};
  Ops body;

  static void describe(auto&& field) {
    field("event", &When::event);
    field("hazard", &When::hazard);
    field("player", &When::player_filter);
    field("name", &When::name);
    field("skip", &When::skip, Range{0, max_integer});
    field("do", &When::body);
  }
};

struct Repeat {
  static constexpr RecordKind kind{4, "repeat"};
  std::int64_t times{};
  Ops body;

  static void describe(auto&& field) {
    field("times", &Repeat::times, repeat_count_range);
    field("do", &Repeat::body);
  }
};

template <const RecordKind& record_kind>
struct AssertionOp {
  static constexpr RecordKind kind = record_kind;
  Event match{};
  std::optional<double> within{};

  static void describe(auto&& field) {
    field("match", &AssertionOp::match);
    field("within", &AssertionOp::within, seconds_range);
  }
};

inline constexpr RecordKind expect_kind{5, "expect"};
using Expect = AssertionOp<expect_kind>;
inline constexpr RecordKind forbid_kind{6, "forbid"};
using Forbid = AssertionOp<forbid_kind>;

}  // namespace op

/// One input to the world. docs/reference/transcripts.md describes each op.
struct Op {
  using Body = OutOfLineVariant<std::variant<
      op::Config, op::Advance, op::On, op::Repeat, op::Expect, op::Forbid, op::Join, op::Move, op::Teleport,
      op::Kill, op::Despawn, op::Respawn, op::Bucket, op::Leave, op::EntityPlace, op::EntityDestroy,
      op::HazardDefine, op::HazardSpawn, op::HazardStop, op::HazardSweep, op::HazardDestroy, op::InBand,
      op::SegmentCrossesBand, op::ZonePrepare, op::ZoneContains, op::ZoneBounds, op::ZoneContainsPlayer,
      op::ZonePlayersIn, op::ZoneCreate, op::ZoneRemove, op::ZoneInside, op::ZonePoll, op::ZoneStopOwner,
      op::ClientDefine, op::ClientOpen, op::ClientStep, op::ClientReceive, op::ClientStream,
      op::ClientDestroy, op::LinkSet, op::LinkNext, op::EffectDefine, op::EffectApply, op::EffectRemove,
      op::EffectStacks, op::EffectLink, op::When, op::AdvanceHold, op::Warn, op::Forgive, op::HazardRadii,
      op::HazardRestart, op::ZoneRestart, op::EffectRestart, op::HazardSwept, op::ZoneCrossings>>;
  Body body;

  /// Returns the body if it is a `T`, or null.
  template <class T>
  [[nodiscard]] const T* get() const {
    return std::get_if<T>(&body);
  }

  template <class... Ts>
  [[nodiscard]] bool is() const {
    return (std::holds_alternative<Ts>(body) || ...);
  }

  [[nodiscard]] std::string_view name() const;
  [[nodiscard]] bool is_assertion() const { return is<op::Expect, op::Forbid>(); }
  /// Such an op records what a game's callbacks did during the next op of another kind.
  [[nodiscard]] bool is_recorded_callback() const { return is<op::When, op::HazardRadii, op::AdvanceHold>(); }
  /// The `do` of an `on`, a `when` or a `repeat`, or null for other ops.
  [[nodiscard]] const Ops* nested() const {
    if (const auto* on = get<op::On>()) return &on->body;
    if (const auto* when = get<op::When>()) return &when->body;
    const auto* repeat = get<op::Repeat>();
    return repeat != nullptr ? &repeat->body : nullptr;
  }
  [[nodiscard]] Ops* nested() { return const_cast<Ops*>(std::as_const(*this).nested()); }
};

}  // namespace ringfence::transcript
