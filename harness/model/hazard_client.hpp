#pragma once

#include <list>
#include <map>
#include <set>
#include <vector>

#include "model/curve.hpp"
#include "model/kernel.hpp"
#include "model/wire.hpp"

namespace ringfence::model {

/// Defines how clients draw the hazards with one id.
struct VisualType {
  op::ClientDefine options;
  const Radii* radii;
};

/// One player's hazard client (C1 to C11). Its events are not on the bus, so no handler interrupts it.
class HazardClient {
 public:
  HazardClient(Kernel& kernel, PlayerId player, double frame_rate);

  /// Creates the visual pool for `type`, which must outlive the client.
  void define(const VisualType& type);
  void receive(const wire::Packet& packet);
  /// Sets whether `body` is streamed in. A visual anchored to a streamed-out body is at its spawn origin.
  void set_streamed_in(const Body& body, bool present);
  /// Runs one frame.
  void step();
  /// Releases and destroys every visual (C10). No other call may follow.
  void destroy();

 private:
  using Visual = std::int64_t;

  struct Pool {
    const VisualType* type;
    std::vector<Visual> created{};
    std::vector<Visual> idle{};
    bool warned_on_acquire_or_render = false;
    bool warned_on_retire = false;
  };

  struct ActiveVisual {
    wire::Spawn spawn;
    std::optional<BodyRef> anchor;
    Nanos arrival_time;
    Pool* pool;
    Visual visual;
  };

  /// A visual whose entry has retired and whose `linger` time has not yet elapsed (C8).
  struct RetiredVisual {
    Pool* pool;
    Visual visual;
    Nanos release_time;
  };

  void create_visual(Pool& pool);
  void release_visual(Pool& pool, Visual visual, Rule rule);

  void add_entry(const wire::Spawn& spawn, const std::optional<BodyRef>& anchor);
  void retire_entry(std::uint16_t serial, Rule rule);
  void on_entry_error(const ActiveVisual& entry);
  void warn_once(bool& warned, Rule rule);

  void release_retired_visuals();
  void retire_expired_entries();
  void move_anchored(op::VisualKind kind);
  void render_entry(const ActiveVisual& entry);
  void update_frame_timer();

  [[nodiscard]] Point get_position(const ActiveVisual& entry) const;
  [[nodiscard]] double get_age(const ActiveVisual& entry) const;

  Kernel& kernel_;
  PredictionWriter& writer_;
  PlayerId player_;
  Nanos frame_period_;
  std::map<std::int64_t, Pool> pools_;
  Visual visual_count_ = 0;
  std::list<ActiveVisual> entries_;  ///< In spawn order.
  std::map<std::uint16_t, std::list<ActiveVisual>::iterator> entry_by_serial_;
  std::vector<RetiredVisual> retired_visuals_;  ///< In retirement order.
  std::set<std::uint64_t> streamed_out_;
  bool awake_ = false;
  JobId frame_timer_ = no_job;
};

}  // namespace ringfence::model
