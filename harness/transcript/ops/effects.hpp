#pragma once

#include "transcript/fields.hpp"

namespace ringfence::transcript::op {

struct EffectDefine {
  static constexpr RecordKind kind{90, "effect.define"};
  std::string effect{};
  std::optional<double> duration{};
  std::optional<double> tick{};
  std::optional<std::int64_t> max_stacks{};
  std::optional<bool> delayed{};

  static void describe(auto&& field) {
    field("effect", &EffectDefine::effect);
    field("duration", &EffectDefine::duration);
    field("tick", &EffectDefine::tick);
    field("maxStacks", &EffectDefine::max_stacks);
    field("delayed", &EffectDefine::delayed);
  }
};

template <const RecordKind& record_kind>
struct PlayerEffectOp {
  static constexpr RecordKind kind = record_kind;
  PlayerRef player{};
  std::string effect{};

  static void describe(auto&& field) {
    field("player", &PlayerEffectOp::player);
    field("effect", &PlayerEffectOp::effect);
  }
};

inline constexpr RecordKind effect_apply_kind{91, "effect.apply"};
using EffectApply = PlayerEffectOp<effect_apply_kind>;
inline constexpr RecordKind effect_remove_kind{92, "effect.remove"};
using EffectRemove = PlayerEffectOp<effect_remove_kind>;
inline constexpr RecordKind effect_stacks_kind{93, "effect.stacks"};
using EffectStacks = PlayerEffectOp<effect_stacks_kind>;

struct EffectLink {
  static constexpr RecordKind kind{94, "effect.link"};
  std::int64_t id{};
  std::string effect{};

  static void describe(auto&& field) {
    field("id", &EffectLink::id);
    field("effect", &EffectLink::effect);
  }
};

}  // namespace ringfence::transcript::op
