#include "world/op_duration.hpp"

namespace ringfence::world {

Duration get_duration(const transcript::Op& op) {
  if (const auto* advance = op.get<transcript::op::Advance>()) return from_seconds(advance->seconds);
  const auto* repeat = op.get<transcript::op::Repeat>();
  if (repeat == nullptr || repeat->times == 0) return {};
  Duration iteration{};
  for (const transcript::Op& nested : repeat->body) iteration += get_duration(nested);
  return iteration * repeat->times;
}

}  // namespace ringfence::world
