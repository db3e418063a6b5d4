#pragma once

#include <xxhash.h>

#include <cstdint>
#include <string_view>

namespace ringfence::check {

/// Extends the running hash `digest` with `bytes`. Baselines store such digests, so this cannot change.
inline void update_digest(std::uint64_t& digest, std::string_view bytes) {
  digest = XXH3_64bits_withSeed(bytes.data(), bytes.size(), digest);
}

}  // namespace ringfence::check
