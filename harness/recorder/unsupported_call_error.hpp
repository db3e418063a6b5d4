#pragma once

#include <stdexcept>

namespace ringfence::recorder {

/// The game made a call that no op can reproduce. The recording must stop, or its replay would diverge.
class UnsupportedCallError : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

}  // namespace ringfence::recorder
