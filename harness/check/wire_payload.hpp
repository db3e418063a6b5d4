#pragma once

// The byte layout of CKHZ_Spawn and CKHZ_Retire (W1).

#include <algorithm>

#include "transcript/fields.hpp"

namespace ringfence::check {

inline constexpr std::size_t spawn_payload_size = 21;
inline constexpr std::size_t retire_payload_size = 2;
/// Byte offsets in CKHZ_Spawn. Both packets start with the serial.
inline constexpr std::size_t id_offset = 2;
inline constexpr std::size_t origin_offset = 3;
inline constexpr std::size_t seed_offset = 15;
inline constexpr std::size_t duration_offset = 19;

/// Reads the little-endian field of `size` bytes at `offset`, which must lie within `payload`.
inline std::uint32_t read_field(const transcript::Bytes& payload, std::size_t offset, std::size_t size) {
  std::uint32_t bits = 0;
  while (size > 0) bits = bits << 8 | payload[offset + --size];
  return bits;
}

/// The inverse of `read_field`.
inline void write_field(transcript::Bytes& payload, std::size_t offset, std::size_t size,
                        std::uint32_t bits) {
  for (; size > 0; --size, bits >>= 8) payload[offset++] = static_cast<std::uint8_t>(bits);
}

/// Returns 0 if `payload` is too short to have a serial.
inline std::int64_t read_serial(const transcript::Bytes& payload) {
  return payload.size() >= 2 ? read_field(payload, 0, 2) : 0;
}

/// Reverses the bytes of each complete field of `payload`.
inline void swap_byte_order(transcript::Bytes& payload) {
  auto field = payload.begin();
  for (const int size : {2, 1, 4, 4, 4, 4, 2}) {
    if (payload.end() - field < size) return;
    std::reverse(field, field + size);
    field += size;
  }
}

}  // namespace ringfence::check
