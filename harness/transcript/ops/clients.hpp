#pragma once

#include "transcript/ops/common.hpp"

namespace ringfence::transcript::op {

enum class VisualKind : std::uint8_t { part, model };
constexpr auto get_enumerator_names(VisualKind /*tag*/) { return make_name_array("part", "model"); }

enum class Hook : std::uint8_t { none, ok, throws };
constexpr auto get_enumerator_names(Hook /*tag*/) { return make_name_array("none", "ok", "throw"); }

struct ClientDefine {
  static constexpr RecordKind kind{70, "client.define"};
  std::int64_t id{};
  std::optional<VisualKind> visual_kind{};
  std::optional<double> lifetime{};
  std::optional<double> linger{};
  std::optional<Hook> on_acquire{};
  std::optional<Hook> on_render{};
  std::optional<Hook> on_retire{};
  std::optional<double> throw_seed{};

  static void describe(auto&& field) {
    field("id", &ClientDefine::id);
    field("kind", &ClientDefine::visual_kind);
    field("lifetime", &ClientDefine::lifetime, seconds_range);
    field("linger", &ClientDefine::linger, seconds_range);
    field("onAcquire", &ClientDefine::on_acquire);
    field("onRender", &ClientDefine::on_render);
    field("onRetire", &ClientDefine::on_retire);
    field("throwSeed", &ClientDefine::throw_seed);
  }
};

inline constexpr double default_frame_rate = 60;

struct ClientOpen {
  static constexpr RecordKind kind{71, "client.open"};
  PlayerRef player{};
  std::optional<double> frame_rate{};

  static void describe(auto&& field) {
    field("player", &ClientOpen::player);
    field("frameRate", &ClientOpen::frame_rate, rate_range);
  }
};

inline constexpr RecordKind client_step_kind{72, "client.step"};
using ClientStep = PlayerOp<client_step_kind>;
inline constexpr RecordKind client_destroy_kind{75, "client.destroy"};
using ClientDestroy = PlayerOp<client_destroy_kind>;

struct ClientReceive {
  static constexpr RecordKind kind{73, "client.receive"};
  PlayerRef player{};
  Bytes frame{};
  std::optional<Anchor> anchor{};

  static void describe(auto&& field) {
    field("player", &ClientReceive::player);
    field("frame", &ClientReceive::frame);
    field("anchor", &ClientReceive::anchor);
  }
};

struct ClientStream {
  static constexpr RecordKind kind{74, "client.stream"};
  PlayerRef player{};
  Anchor anchor{};
  bool present{};

  static void describe(auto&& field) {
    field("player", &ClientStream::player);
    field("anchor", &ClientStream::anchor);
    field("present", &ClientStream::present);
  }
};

struct LinkSet {
  static constexpr RecordKind kind{76, "link.set"};
  PlayerRef player{};
  std::optional<double> delay{};
  std::optional<double> jitter{};
  std::optional<double> loss{};
  std::optional<double> duplicate{};
  std::optional<std::int64_t> seed{};

  static void describe(auto&& field) {
    field("player", &LinkSet::player);
    field("delay", &LinkSet::delay, seconds_range);
    field("jitter", &LinkSet::jitter, seconds_range);
    field("loss", &LinkSet::loss, probability_range);
    field("duplicate", &LinkSet::duplicate, probability_range);
    field("seed", &LinkSet::seed, Range{0, max_integer});
  }
};

struct LinkNext {
  static constexpr RecordKind kind{77, "link.next"};
  PlayerRef player{};
  std::vector<double> arrivals{};

  static void describe(auto&& field) {
    field("player", &LinkNext::player);
    field("arrivals", &LinkNext::arrivals, seconds_range);
  }
};

}  // namespace ringfence::transcript::op
