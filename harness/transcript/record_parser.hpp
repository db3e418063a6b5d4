#pragma once

#include "transcript/stream.hpp"

namespace ringfence::transcript {

/// Converts a JSON object to an op or an event, and may move values out of `object`. Throws
/// `InvalidRecordError` for an unknown name, a missing field or a wrong type. `Validator` checks the values.
void parse_record(Json& object, Record& record);

}  // namespace ringfence::transcript
