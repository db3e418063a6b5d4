#include "ringfence/hazards/wire.hpp"

#include <fp16.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace ringfence {
namespace {

// Both payload sizes are below 128, so the LEB128 encoding of each is a single byte with the same value.
constexpr std::size_t header_size = 2;
constexpr std::uint8_t spawn_id = 1;
constexpr std::uint8_t spawn_size = 21;
constexpr std::uint8_t retire_id = 2;
constexpr std::uint8_t retire_size = 2;

constexpr double max_half = 65504;
constexpr std::uint16_t half_infinity = 0x7c00;

static_assert(std::numeric_limits<float>::is_iec559, "a double too large for a float must become infinite");

std::uint32_t encode_float(double value) {
  // Canonicalise NaN, because its sign and payload differ between CPUs.
  return std::isnan(value) ? 0x7fc00000 : std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

std::uint16_t encode_half(double seconds) {
  if (!(seconds > 0)) return 0;
  seconds = std::min(seconds, max_half);
  // Avoid double rounding: rounding to the nearest float could create a tie between two halves, but rounding
  // to odd cannot.
  std::uint32_t bits = encode_float(seconds);
  const auto nearest = static_cast<double>(std::bit_cast<float>(bits));
  if (nearest != seconds && bits % 2 == 0) bits = nearest < seconds ? bits + 1 : bits - 1;
  return std::max<std::uint16_t>(fp16_ieee_from_fp32_value(std::bit_cast<float>(bits)), 1);
}

/// Writes `value` in little-endian order at the start of `bytes`, and advances `bytes` past it.
template <std::unsigned_integral T>
void write_integer(std::span<std::uint8_t>& bytes, T value) {
  for (std::size_t index = 0; index < sizeof(T); ++index)
    bytes[index] = static_cast<std::uint8_t>(value >> (8 * index));
  bytes = bytes.subspan(sizeof(T));
}

/// Reads a little-endian integer from the start of `bytes`, and advances `bytes` past it.
template <std::unsigned_integral T>
T read_integer(std::span<const std::uint8_t>& bytes) {
  std::uint32_t value = 0;
  for (std::size_t index = 0; index < sizeof(T); ++index) value |= std::uint32_t{bytes[index]} << (8 * index);
  bytes = bytes.subspan(sizeof(T));
  return static_cast<T>(value);
}

Result<Message> decode_spawn(Serial serial, std::span<const std::uint8_t> remaining) {
  SpawnMessage spawn{.serial = serial, .id = read_integer<std::uint8_t>(remaining)};
  for (double* field : {&spawn.origin.x, &spawn.origin.y, &spawn.origin.z, &spawn.seed}) {
    *field = static_cast<double>(std::bit_cast<float>(read_integer<std::uint32_t>(remaining)));
  }
  // Bit patterns from `half_infinity` upward are infinite, NaN or negative. No server sends them, and some
  // would never expire.
  const auto duration = read_integer<std::uint16_t>(remaining);
  if (duration >= half_infinity) return tl::unexpected(Error::frame_invalid);
  spawn.duration_seconds = static_cast<double>(fp16_ieee_to_fp32_value(duration));
  return spawn;
}

}  // namespace

Frame::Frame(const Message& message) {
  std::span<std::uint8_t> output = bytes_;
  if (const auto* spawn = std::get_if<SpawnMessage>(&message)) {
    write_integer(output, spawn_id);
    write_integer(output, spawn_size);
    write_integer(output, spawn->serial);
    write_integer(output, spawn->id);
    for (const double value : {spawn->origin.x, spawn->origin.y, spawn->origin.z, spawn->seed})
      write_integer(output, encode_float(value));
    write_integer(output, encode_half(spawn->duration_seconds));
  } else {
    write_integer(output, retire_id);
    write_integer(output, retire_size);
    write_integer(output, std::get<RetireMessage>(message).serial);
  }
}

std::span<const std::uint8_t> Frame::bytes() const {
  return std::span(bytes_).first(header_size + bytes_[1]);
}

std::span<const std::uint8_t> Frame::payload() const { return bytes().subspan(header_size); }

bool Frame::is_spawn() const { return bytes_[0] == spawn_id; }

Serial Frame::serial() const {
  std::span<const std::uint8_t> remaining = payload();
  return read_integer<Serial>(remaining);
}

Result<Message> decode(std::span<const std::uint8_t> frame) {
  if (frame.empty()) return tl::unexpected(Error::frame_truncated);
  const auto id = read_integer<std::uint8_t>(frame);
  if (id != spawn_id && id != retire_id) return tl::unexpected(Error::frame_unknown);
  if (frame.empty()) return tl::unexpected(Error::frame_truncated);

  const std::size_t expected_size = id == spawn_id ? spawn_size : retire_size;
  const std::size_t declared_size = read_integer<std::uint8_t>(frame);
  for (const std::size_t actual_size : {declared_size, frame.size()}) {
    if (actual_size != expected_size)
      return tl::unexpected(actual_size < expected_size ? Error::frame_truncated : Error::frame_oversized);
  }

  const auto serial = read_integer<Serial>(frame);
  if (serial == 0) return tl::unexpected(Error::frame_invalid);
  return id == spawn_id ? decode_spawn(serial, frame) : RetireMessage{serial};
}

}  // namespace ringfence
