#pragma once

#include <xxhash.h>
#include <zstd.h>

#include "test_support.hpp"

namespace ringfence::test {

inline std::string read_sample_trace() { return read_file(source_directory / "corpus/golden/v1/shop.trace"); }

/// Builds a .trace from docs/reference/trace-format.md, without the writer: one block of `records`, with
/// valid checksums. `declared_size` overrides the block's uncompressed size.
inline std::string build_trace(const std::string& records, std::optional<std::size_t> declared_size = {},
                               std::uint32_t version = 1) {
  const auto encode = [](std::uint64_t number, int byte_count = 4) {
    std::string bytes;
    for (int index = 0; index < byte_count; ++index) bytes += static_cast<char>(number >> (8 * index));
    return bytes;
  };
  std::string block(ZSTD_compressBound(records.size()), '\0');
  block.resize(ZSTD_compress(block.data(), block.size(), records.data(), records.size(), 1));
  std::string trace;
  std::uint64_t checksum = 0;
  for (const std::string& part : {"\x89RFT\r\n\x1a\n" + encode(version) + "9.9.9" + std::string(11, '\0'),
                                  encode(block.size()) + encode(declared_size.value_or(records.size())),
                                  block, encode(0) + encode(0)}) {
    checksum = XXH3_64bits_withSeed(part.data(), part.size(), checksum);
    trace += part + encode(checksum, 8);
  }
  return trace;
}

}  // namespace ringfence::test
