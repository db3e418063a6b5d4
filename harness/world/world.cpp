#include "world/world.hpp"

#include "world/op_executor.hpp"

namespace ringfence::world {

struct World::Impl {
  EventEmitter emitter;
  /// Empty until the first op, which may be a `config`.
  std::optional<OpExecutor> executor{};
};

World::World(transcript::EventSink& events, std::uint64_t max_work, WorldObserver* observer)
    : impl_(new Impl{EventEmitter(events, max_work, observer)}) {}

// Destroying the clients causes events that are not part of the transcript.
World::~World() { impl_->emitter.halt(); }

void World::apply(const transcript::Op& op) {
  auto& [emitter, executor] = *impl_;
  emitter.reset_budget();
  if (!executor) executor.emplace(emitter, op.is<op::Config>() ? *op.get<op::Config>() : op::Config{});
  executor->execute(op);
  if (!op.is_recorded_callback()) emitter.get_callbacks().end_op();
  emitter.throw_if_failed();
}

}  // namespace ringfence::world
