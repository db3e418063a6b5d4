#pragma once

#include <bitset>

#include "recorder/advance_splitter.hpp"
#include "recorder/op_converter.hpp"
#include "recorder/system_slot.hpp"

namespace ringfence::recorder {

/// Records each call as a top-level op, or inside the `when` op of the delivery whose handler made it.
/// The `on_` functions mirror the hooks of `Observer`. They throw `UnsupportedCallError` if no op can
/// reproduce a call, and propagate the sink's exceptions.
class CallRecorder {
 public:
  CallRecorder(transcript::Sink& sink, Duration flush_period) : buffer_(sink, flush_period) {}

  void on_kernel(Kernel& kernel);
  void on_call(const Call& call);
  void on_error(Error error) { add_event(transcript::event::Result{.error = std::string(token(error))}); }
  void on_timer();
  void on_curves_begin() { contexts_.push_back(CallContext::curves); }
  void on_curves_end(const Hazard& hazard, const Radii* radii);
  void on_delivery_begin(const Event& event);
  void on_delivery_end();
  void on_packet(const Packet& packet);
  void on_exception(std::string_view what);
  void on_warning(std::string_view message);
  void on_zone_created(PlayerId player, ZoneHandle handle);
  void on_return();

  /// Writes the buffered op to the sink, unless the library is still executing it.
  void flush_completed_op();

 private:
  /// A library operation in progress. From `curves` on, they run callbacks that must not call the library.
  enum class CallContext : std::uint8_t { advance, zone_creation, delivery, curves, packet_send, warning };

  struct ServiceState {
    SystemSlot slot;
    ZoneServiceOptions options{};
    /// Whether the replay has an equivalent service. The replay creates a new one for each session.
    bool exists_in_replay = false;
  };

  // call_recorder.cpp
  /// Appends `op` to the current `when`, or makes it the current top-level op. Returns the stored op.
  template <class T>
  T& add_op(T op) {
    if (!contexts_.empty()) prepare_nested_call();
    if (when_) return std::get<T>(when_->body.emplace_back(transcript::Op{std::move(op)}).body);
    return buffer_.begin_op(std::move(op));
  }
  void add_event(transcript::Event::Body body) { buffer_.add_event(kernel_->now(), std::move(body)); }
  void prepare_nested_call();
  void add_pending_crossings();
  [[nodiscard]] bool is_in_callback() const {
    return !contexts_.empty() && contexts_.back() >= CallContext::curves;
  }

  // call_recorder_calls.cpp
  void record_call(const auto& call);
  void record_call(const call::Advance& call);
  void record_call(const call::Leave& call);
  void record_call(const call::AttachHazards& call);
  void record_call(const call::DetachHazards& call);
  void record_call(const call::DefineHazard& call);
  void record_call(const call::SpawnHazard& call);
  void record_call(const call::AttachZones& call);
  void record_call(const call::DetachZones& call);
  void record_call(const call::CreateZone& call);
  void record_call(const call::AttachEffects& call);
  void record_call(const call::DetachEffects& call);
  void create_replay_service(PlayerId player);
  void reset_replay_service(PlayerId player, ServiceState& service);

  OpBuffer buffer_;
  OpConverter converter_;
  Kernel* kernel_ = nullptr;
  std::vector<CallContext> contexts_;
  std::optional<AdvanceSplitter> advance_;
  /// Collects the calls of the current delivery's handlers. Deliveries never nest (K3).
  std::optional<op::When> when_;
  /// For the zone being created. It must follow the events of `zone.create`, and precede any other call.
  std::optional<op::ZoneCrossings> pending_crossings_;

  int overlap_count_ = 0;
  SystemSlot hazards_slot_{overlap_count_};
  SystemSlot effects_slot_{overlap_count_};
  std::map<PlayerId, ServiceState> zone_services_;
  /// The `skipLoop` of the `config` op, which is the default for the replay's zone services.
  bool default_skip_loop_ = false;

  /// Indexed by hazard id.
  std::bitset<256> has_curve_;
  /// The last exception directly inside a `curves` context, and the index of its deferred warning.
  std::string exception_message_;
  std::size_t exception_warning_index_ = 0;
  /// The last call of each kind. Valid until the library reports its outcome.
  op::HazardSpawn* last_spawn_ = nullptr;
  call::CreateZone last_create_{};
  /// The result of each `zone_creation` in `contexts_`.
  std::vector<transcript::Json> create_results_;
};

}  // namespace ringfence::recorder
