#pragma once

// Unqualified names of the transcript types, for the generator and the shrinker.

#include "transcript/field_pointers.hpp"

namespace ringfence {

using transcript::FieldPointers;
using transcript::Json;
using transcript::Op;
using transcript::Ops;
using transcript::Point;
namespace op = transcript::op;

}  // namespace ringfence
