#pragma once

#include "recorder/id_mapper.hpp"
#include "ringfence/ringfence.hpp"
#include "transcript/op.hpp"

namespace ringfence::recorder {

namespace op = transcript::op;

/// Returns `text` if it is valid UTF-8, as a transcript requires. Otherwise escapes its bytes.
[[nodiscard]] std::string to_utf8(std::string_view text);

/// Converts a game's calls to ops, and the library's events to transcript events, with ids mapped by
/// `IdMapper`. It is the inverse of world/conversions.hpp.
class OpConverter {
 public:
  transcript::PlayerRef to_player_ref(PlayerId id) { return {ids_.map_player(id)}; }

  /// Labels a new hazard: "h12" for `serial` 12, "h12.2" after one restart, and so on.
  std::string assign_label(Serial serial);
  [[nodiscard]] std::string get_label(std::int64_t serial) const;
  void increment_restart_count() { ++restart_count_; }

  op::Join to_op(const call::Join& call);
  op::Move to_op(const call::Move& call);
  op::Teleport to_op(const call::Teleport& call);
  op::Kill to_op(const call::Kill& call) { return {to_player_ref(call.player)}; }
  op::Despawn to_op(const call::Despawn& call) { return {to_player_ref(call.player)}; }
  op::Respawn to_op(const call::Respawn& call);
  op::Bucket to_op(const call::SetBucket& call);
  op::Leave to_op(const call::Leave& call) { return {to_player_ref(call.player)}; }
  op::EntityPlace to_op(const call::PlaceEntity& call);
  op::EntityDestroy to_op(const call::DestroyEntity& call) { return {ids_.map_entity(call.entity)}; }
  /// Throws `UnsupportedCallError` for any event other than `Forgive`.
  op::Forgive to_op(const call::Publish& call);

  static op::HazardRestart to_op(const call::AttachHazards& call);
  static op::HazardDefine to_op(const call::DefineHazard& call);
  static op::HazardSwept to_op(const call::MakeSwept& call) { return {call.id}; }
  op::HazardSpawn to_op(const call::SpawnHazard& call);
  [[nodiscard]] op::HazardStop to_op(const call::StopHazard& call) const {
    return {get_label(call.hazard->serial())};
  }
  static op::HazardSweep to_op(const call::Sweep& /*call*/) { return {}; }
  static op::HazardDestroy to_op(const call::DestroyHazards& /*call*/) { return {}; }

  op::ZoneCreate to_op(const call::CreateZone& call);
  op::ZoneCrossings to_op(const call::WatchCrossings& call);
  op::ZoneRemove to_op(const call::RemoveZone& call);
  op::ZoneStopOwner to_op(const call::StopOwner& call) {
    return {to_player_ref(call.player), to_utf8(call.owner)};
  }
  op::ZonePoll to_op(const call::Poll& call) { return {to_player_ref(call.player)}; }

  static op::EffectDefine to_op(const call::DefineEffect& call);
  op::EffectApply to_op(const call::ApplyEffect& call) {
    return {to_player_ref(call.player), to_utf8(call.effect)};
  }
  op::EffectRemove to_op(const call::RemoveEffect& call) {
    return {to_player_ref(call.player), to_utf8(call.effect)};
  }
  static op::EffectLink to_op(const call::LinkEffect& call) { return {call.id, to_utf8(call.effect)}; }

  [[nodiscard]] std::optional<transcript::Event::Body> to_event(const Event& event);
  /// Returns a `when` that selects `event`, with an empty body and no `skip`.
  [[nodiscard]] op::When make_when_op(const Event& event);

 private:
  transcript::Json::Object zone_to_json(const ZoneDefinition& zone, int depth);
  transcript::Json::Object attach_to_json(const Attach& attach);

  IdMapper ids_;
  int restart_count_ = 0;
  /// Contains only the hazards that were spawned after a restart.
  std::map<std::int64_t, int> restart_count_by_serial_;
};

}  // namespace ringfence::recorder
