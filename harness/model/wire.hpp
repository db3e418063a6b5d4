#pragma once

// Encodes and decodes the spawn and retire packets (W1, W2).

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "model/roster.hpp"

namespace ringfence::model::wire {

using transcript::Bytes;

inline constexpr std::size_t spawn_size = 21;
inline constexpr std::size_t retire_size = 2;
inline constexpr std::size_t frame_header_size = 2;
inline constexpr std::size_t duration_offset = 19;

inline constexpr double max_half = 65504;
inline constexpr double min_half = 0x1p-24;
/// This binary16 bit pattern and all larger ones are infinite, NaN or negative.
inline constexpr std::uint32_t half_infinity = 0x7c00;

struct Packet {
  event::PacketName name;
  Bytes payload;
  std::optional<BodyRef> anchor{};
};

struct Spawn {
  std::uint16_t serial;
  std::uint8_t id;
  Point origin;
  double seed;
  double duration;  ///< In seconds, or 0 for none.
};

/// Rounds to the nearest even binary16 value, clamping a positive `duration` to [min_half, max_half].
inline std::uint32_t encode_half(double duration) {
  if (duration == 0) return 0;
  const double value = std::clamp(duration, min_half, max_half);
  const int exponent = std::max(std::ilogb(value), -14);
  const double significand = std::ldexp(value, 10 - exponent);
  const auto truncated = static_cast<std::uint32_t>(significand);
  const double remainder = significand - truncated;
  const bool round_up = remainder > 0.5 || (remainder == 0.5 && truncated % 2 == 1);
  // The leading bit of `significand`, and any carry from rounding, add to the exponent field.
  return static_cast<std::uint32_t>(exponent + 14) * 1024 + truncated + (round_up ? 1U : 0U);
}

inline double decode_half(std::uint32_t bits) {
  const auto exponent = static_cast<int>(bits / 1024);
  const double fraction = bits % 1024;
  return exponent == 0 ? fraction * min_half : std::ldexp(1024 + fraction, exponent - 25);
}

inline std::uint32_t encode_float(double value) {
  static_assert(std::numeric_limits<float>::is_iec559, "a double beyond float's range must become infinite");
  return std::isnan(value) ? 0x7fc00000 : std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

inline void append_uint(Bytes& bytes, std::uint32_t value, std::size_t size) {
  for (std::size_t index = 0; index < size; ++index)
    bytes.push_back(static_cast<std::uint8_t>(value >> (8 * index)));
}

inline std::uint32_t read_uint(const Bytes& bytes, std::size_t offset, std::size_t size) {
  std::uint32_t value = 0;
  for (std::size_t index = 0; index < size; ++index)
    value |= std::uint32_t{bytes[offset + index]} << (8 * index);
  return value;
}

inline Bytes encode_spawn(const Spawn& spawn) {
  Bytes bytes;
  bytes.reserve(spawn_size);
  append_uint(bytes, spawn.serial, 2);
  append_uint(bytes, spawn.id, 1);
  for (const double value : {spawn.origin.x, spawn.origin.y, spawn.origin.z, spawn.seed})
    append_uint(bytes, encode_float(value), 4);
  append_uint(bytes, encode_half(spawn.duration), 2);
  return bytes;
}

inline Bytes encode_retire(std::uint16_t serial) {
  Bytes bytes;
  bytes.reserve(retire_size);
  append_uint(bytes, serial, 2);
  return bytes;
}

/// Accepts either payload, since both start with the serial.
inline std::uint16_t decode_serial(const Bytes& payload) {
  return static_cast<std::uint16_t>(read_uint(payload, 0, 2));
}

inline Spawn decode_spawn(const Bytes& payload) {
  const auto read_float = [&](std::size_t offset) -> double {
    return static_cast<double>(std::bit_cast<float>(read_uint(payload, offset, 4)));
  };
  return {.serial = decode_serial(payload),
          .id = payload[2],
          .origin = {read_float(3), read_float(7), read_float(11)},
          .seed = read_float(15),
          .duration = decode_half(read_uint(payload, duration_offset, 2))};
}

/// Returns the error token for a malformed frame, or nullopt for a valid one.
inline std::optional<std::string_view> find_frame_error(const Bytes& frame) {
  if (frame.empty()) return "frame_truncated";
  if (frame[0] != 1 && frame[0] != 2) return "frame_unknown";
  const bool is_spawn = frame[0] == 1;
  const std::size_t size = is_spawn ? spawn_size : retire_size;
  if (frame.size() < frame_header_size || frame[1] < size) return "frame_truncated";
  if (frame[1] > size) return "frame_oversized";
  if (frame.size() < frame_header_size + size) return "frame_truncated";
  if (frame.size() > frame_header_size + size) return "frame_oversized";
  if (read_uint(frame, frame_header_size, 2) == 0) return "frame_invalid";
  if (is_spawn && read_uint(frame, frame_header_size + duration_offset, 2) >= half_infinity)
    return "frame_invalid";
  return std::nullopt;
}

/// `frame` must have passed `find_frame_error`.
inline Packet decode_frame(const Bytes& frame, std::optional<BodyRef> anchor) {
  return {frame[0] == 1 ? event::PacketName::spawn : event::PacketName::retire,
          Bytes(frame.begin() + frame_header_size, frame.end()), std::move(anchor)};
}

}  // namespace ringfence::model::wire
