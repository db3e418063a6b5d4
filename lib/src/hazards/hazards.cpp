// `Hazards` and `Hazard`, which forward to `HazardManager`. Each call that can run a handler first retains a
// `shared_ptr` to the manager.

#include "ringfence/hazards/hazards.hpp"

#include "hazards/manager.hpp"

namespace ringfence {

Hazards::Hazards(Kernel& kernel, HazardOptions options)
    : manager_(std::make_shared<detail::HazardManager>(kernel, std::move(options))) {}

Hazards::~Hazards() { manager_->detach(); }

Result<> Hazards::define(HazardId id, HazardDefinition definition) {
  return manager_->define(id, std::move(definition));
}

Result<> Hazards::make_swept(HazardId id) { return manager_->make_swept(id); }

Result<Hazard> Hazards::spawn(HazardId id, const Anchor& anchor, const SpawnOptions& options) {
  return std::shared_ptr(manager_)->spawn(id, anchor, options);
}

void Hazards::sweep() {
  manager_->get_diagnostics().notify_call_begin(call::Sweep{});
  std::shared_ptr(manager_)->sweep();
}

void Hazards::destroy() { std::shared_ptr(manager_)->destroy(); }

const HazardDefinition* Hazards::definition(HazardId id) const { return manager_->find_definition(id); }

std::vector<Hazard> Hazards::live() const {
  return {manager_->get_live_hazards().begin(), manager_->get_live_hazards().end()};
}

Serial Hazard::serial() const { return record_->serial; }

HazardId Hazard::id() const { return record_->id; }

const Anchor& Hazard::anchor() const { return record_->anchor; }

Vec3 Hazard::origin() const { return record_->origin; }

double Hazard::seed() const { return record_->seed; }

Time Hazard::spawned() const { return record_->spawn_time; }

Time Hazard::runs_out() const { return record_->expiry_time; }

std::uint64_t Hazard::ordinal() const { return record_->ordinal; }

bool Hazard::live() const { return record_->manager != nullptr; }

std::vector<PlayerId> Hazard::occupants() const {
  std::vector<PlayerId> players;
  for (const detail::Occupant& occupant : record_->occupants) {
    if (occupant.inside) players.push_back(occupant.player);
  }
  return players;
}

void Hazard::stop() const {
  if (!live()) return;
  const auto manager = record_->manager->shared_from_this();
  manager->get_diagnostics().notify_call_begin(call::StopHazard{this});
  manager->retire_hazard(*this, HazardRetired::Reason::stop);
}

}  // namespace ringfence
