#include "transcript/op.hpp"

namespace ringfence::transcript {

std::string_view Op::name() const {
  return std::visit([]<class T>(const T&) { return T::kind.name; }, body);
}

}  // namespace ringfence::transcript
