#include "transcript/trace.hpp"

#include <fmt/core.h>
#include <xxhash.h>
#include <zstd.h>

#include <istream>
#include <ostream>
#include <utility>

#include "support/errors.hpp"
#include "support/text.hpp"
#include "transcript/binary.hpp"
#include "transcript/validator.hpp"

namespace ringfence::transcript {
namespace {

constexpr std::size_t target_block_size = std::size_t{256} << 10;
constexpr std::size_t max_block_size = std::size_t{64} << 20;
constexpr std::size_t release_field_size = 16;
constexpr std::size_t header_size = trace_magic.size() + sizeof(trace_version) + release_field_size;
/// Coordinates hardly compress, and level 1 would take half of the recorder's time.
constexpr int compression_level = -1;

template <class Unsigned>
std::string encode_little_endian(Unsigned number) {
  std::string bytes;
  for (; bytes.size() < sizeof(number); number >>= 8) bytes += static_cast<char>(number & 0xff);
  return bytes;
}

std::uint32_t decode_uint32(std::string_view bytes, std::size_t offset) {
  std::uint32_t number = 0;
  for (std::size_t index = sizeof(number); index-- > 0;)
    number = number << 8 | static_cast<std::uint8_t>(bytes[offset + index]);
  return number;
}

/// Returns the encoded checksum of `bytes`. It is seeded with `checksum`, the previous one, which it
/// replaces, so that a missing, duplicated or reordered block is detected too.
std::string update_checksum(std::uint64_t& checksum, std::string_view bytes) {
  checksum = XXH3_64bits_withSeed(bytes.data(), bytes.size(), checksum);
  return encode_little_endian(checksum);
}

class TraceWriter : public Sink {
 public:
  explicit TraceWriter(std::ostream& out) : out_(out) {
    std::string release = RINGFENCE_RELEASE;
    release.resize(release_field_size);
    write_with_checksum(std::string(trace_magic) + encode_little_endian(trace_version) + release);
  }

  // A block ends with an op's last event if possible, so that a crash leaves only complete ops.
  void op(const Op& op) override {
    if (records_.bytes().size() >= target_block_size) write_block();
    records_.add(op);
  }

  void event(const Event& event) override {
    if (records_.bytes().size() >= 16 * target_block_size) write_block();
    records_.add(event);
  }

  void flush() override {
    if (!records_.bytes().empty()) write_block();
  }

  void finish() override {
    flush();
    write_sizes(0, 0);
  }

 private:
  void write_block() {
    const std::string_view uncompressed = records_.bytes();
    if (uncompressed.size() > max_block_size)
      throw support::InvalidRecordError("the record would make a block larger than 64 MiB");
    compressed_.resize(ZSTD_compressBound(uncompressed.size()));
    const std::size_t size = ZSTD_compressCCtx(context_.get(), compressed_.data(), compressed_.size(),
                                               uncompressed.data(), uncompressed.size(), compression_level);
    if (ZSTD_isError(size) != 0)
      throw support::FatalError(fmt::format("cannot compress: {}", ZSTD_getErrorName(size)));
    write_sizes(size, uncompressed.size());
    write_with_checksum(std::string_view(compressed_).substr(0, size));
    records_.clear();
  }

  void write_sizes(std::size_t compressed_size, std::size_t uncompressed_size) {
    write_with_checksum(encode_little_endian(static_cast<std::uint32_t>(compressed_size)) +
                        encode_little_endian(static_cast<std::uint32_t>(uncompressed_size)));
  }

  void write_with_checksum(std::string_view bytes) { out_ << bytes << update_checksum(checksum_, bytes); }

  std::ostream& out_;
  std::uint64_t checksum_ = 0;
  BinaryWriter records_;
  std::string compressed_;
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
};

class TraceReader : public Source {
 public:
  TraceReader(std::istream& in, std::string name) : in_(in), name_(std::move(name)) { read_header(); }

  bool read(Record& record) override {
    while (records_.is_at_end()) {
      if (is_at_end_) return false;
      read_block();
    }
    try {
      records_.read(record);
      validator_.check(record);
    } catch (const support::InvalidRecordError& error) {
      throw_corrupt(error.what());
    }
    record.line = ++record_count_;
    return true;
  }

  [[nodiscard]] const std::string& name() const override { return name_; }
  [[nodiscard]] std::string release() const override { return release_; }

 private:
  [[nodiscard]] std::string format_error(std::string_view state, std::string_view cause) const {
    return fmt::format("{}: {} at byte {}, after {} complete records: {}", support::escape_text(name_), state,
                       part_offset_, record_count_, cause);
  }

  [[noreturn]] void throw_corrupt(std::string_view cause) const {
    throw support::CorruptTraceError(format_error("corrupt", cause));
  }

  void read_header() {
    if (in_.peek() == std::istream::traits_type::eof()) throw support::FatalError(name_, "the file is empty");
    read_bytes(header_size);
    if (!part_.starts_with(trace_magic.substr(0, part_.size())))
      throw_corrupt("the file does not start with the .trace signature");
    verify_checksum(header_size, "the header");
    const std::uint32_t version = decode_uint32(part_, trace_magic.size());
    release_ = part_.substr(trace_magic.size() + sizeof(version));
    release_.resize(std::min(release_.find('\0'), release_.size()));
    if (version == trace_version) return;
    throw support::FatalError(fmt::format(
        "{}: needs format version {}, from Ringfence {}; this is Ringfence {}, which reads version {}",
        support::escape_text(name_), version, support::escape_text(release_), RINGFENCE_RELEASE,
        trace_version));
  }

  void read_block() {
    // The sizes have a separate checksum, so that a corrupt size is not mistaken for a truncated file.
    read_with_checksum(2 * sizeof(std::uint32_t), "a block's header or the end marker");
    const std::size_t compressed_size = decode_uint32(part_, 0);
    const std::size_t uncompressed_size = decode_uint32(part_, sizeof(std::uint32_t));
    if (compressed_size == 0 && uncompressed_size == 0) {
      is_at_end_ = true;
      read_bytes(1);
      if (!part_.empty()) throw_corrupt("unexpected data after the end marker");
      return;
    }
    if (uncompressed_size > max_block_size || compressed_size > ZSTD_compressBound(uncompressed_size))
      throw_corrupt("a block's header declares more than 64 MiB, or an impossible compressed size");
    read_with_checksum(compressed_size, "a block");
    uncompressed_.resize(uncompressed_size);
    if (ZSTD_decompressDCtx(context_.get(), uncompressed_.data(), uncompressed_.size(), part_.data(),
                            part_.size()) != uncompressed_size)
      throw_corrupt("a block does not decompress");
    records_.open(uncompressed_);
  }

  void read_with_checksum(std::size_t size, std::string_view part_name) {
    read_bytes(size);
    verify_checksum(size, part_name);
  }

  void verify_checksum(std::size_t size, std::string_view part_name) {
    std::string stored_checksum(sizeof(checksum_), '\0');
    in_.read(stored_checksum.data(), sizeof(checksum_));
    offset_ += sizeof(checksum_);
    if (in_.bad()) throw support::FatalError(name_, "the file cannot be read");
    if (part_.size() != size || in_.fail())
      throw support::TruncatedTraceError(
          format_error("truncated", fmt::format("{} is incomplete", part_name)));
    if (stored_checksum != update_checksum(checksum_, part_))
      throw_corrupt(fmt::format("{} fails its checksum", part_name));
  }

  /// Reads `size` bytes into `part_`, or fewer at end of file.
  void read_bytes(std::size_t size) {
    part_.resize(size);
    in_.read(part_.data(), static_cast<std::streamsize>(size));
    part_.resize(static_cast<std::size_t>(in_.gcount()));
    part_offset_ = std::exchange(offset_, offset_ + part_.size());
  }

  std::istream& in_;
  std::string name_;
  std::string release_;
  std::string part_;
  std::size_t part_offset_ = 0;
  std::size_t offset_ = 0;
  std::string uncompressed_;
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::uint64_t checksum_ = 0;
  BinaryReader records_;
  Validator validator_;
  std::size_t record_count_ = 0;
  bool is_at_end_ = false;
};

}  // namespace

std::unique_ptr<Source> make_trace_reader(std::istream& in, std::string name) {
  return std::make_unique<TraceReader>(in, std::move(name));
}

std::unique_ptr<Sink> make_trace_writer(std::ostream& out) { return std::make_unique<TraceWriter>(out); }

}  // namespace ringfence::transcript
