#pragma once

#include "transcript/ops/common.hpp"

namespace ringfence::transcript::op {

enum class Up : std::uint8_t { y, z };
constexpr auto get_enumerator_names(Up /*tag*/) { return make_name_array("y", "z"); }

/// The library validates these values, so they may be any JSON, and `outer` may be missing.
struct HazardDefine {
  static constexpr RecordKind kind{30, "hazard.define"};
  Json id{};
  std::optional<Json> inner{};
  std::optional<Json> outer{};
  std::optional<Json> height{};
  std::optional<Json> duration{};

  static void describe(auto&& field) {
    field("id", &HazardDefine::id);
    field("inner", &HazardDefine::inner, JsonSchemaKind::curve);
    field("outer", &HazardDefine::outer, JsonSchemaKind::curve);
    field("height", &HazardDefine::height);
    field("duration", &HazardDefine::duration);
  }
};

struct HazardSwept {
  static constexpr RecordKind kind{39, "hazard.swept"};
  std::int64_t id{};

  static void describe(auto&& field) { field("id", &HazardSwept::id); }
};

struct HazardSpawn {
  static constexpr RecordKind kind{31, "hazard.spawn"};
  std::int64_t id{};
  Anchor anchor{};
  std::optional<std::string> as{};
  std::optional<double> seed{};
  std::optional<double> duration{};

  static void describe(auto&& field) {
    field("id", &HazardSpawn::id);
    field("anchor", &HazardSpawn::anchor);
    field("as", &HazardSpawn::as);
    field("seed", &HazardSpawn::seed);
    field("duration", &HazardSpawn::duration);
  }
};

struct HazardStop {
  static constexpr RecordKind kind{32, "hazard.stop"};
  std::string hazard{};

  static void describe(auto&& field) { field("hazard", &HazardStop::hazard); }
};

inline constexpr RecordKind hazard_sweep_kind{33, "hazard.sweep"};
using HazardSweep = EmptyOp<hazard_sweep_kind>;
inline constexpr RecordKind hazard_destroy_kind{34, "hazard.destroy"};
using HazardDestroy = EmptyOp<hazard_destroy_kind>;

struct InBand {
  static constexpr RecordKind kind{35, "hazard.inBand"};
  Point point{};
  Point anchor{};
  double inner{};
  double outer{};
  double height{};

  static void describe(auto&& field) {
    field("point", &InBand::point);
    field("anchor", &InBand::anchor);
    field("inner", &InBand::inner);
    field("outer", &InBand::outer);
    field("height", &InBand::height);
  }
};

struct SegmentCrossesBand {
  static constexpr RecordKind kind{36, "hazard.segmentCrossesBand"};
  Point from{};
  Point to{};
  Point anchor{};
  double inner{};
  double outer{};
  double height{};

  static void describe(auto&& field) {
    field("from", &SegmentCrossesBand::from);
    field("to", &SegmentCrossesBand::to);
    field("anchor", &SegmentCrossesBand::anchor);
    field("inner", &SegmentCrossesBand::inner);
    field("outer", &SegmentCrossesBand::outer);
    field("height", &SegmentCrossesBand::height);
  }
};

}  // namespace ringfence::transcript::op
