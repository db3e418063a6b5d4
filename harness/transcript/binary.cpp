#include "transcript/binary.hpp"

#include <bit>
#include <cereal/archives/portable_binary.hpp>
#include <cmath>
#include <cstring>
#include <istream>
#include <ostream>

#include "support/errors.hpp"
#include "support/text.hpp"
#include "transcript/json_parser.hpp"

namespace ringfence::transcript {
namespace {

constexpr std::uint64_t canonical_nan_bits = 0x7ff8000000000000;
constexpr std::uint8_t first_event_tag = 128;

using PointBits = std::array<std::uint64_t, 3>;

std::uint64_t encode_double(double number) {
  return std::isnan(number) ? canonical_nan_bits : std::bit_cast<std::uint64_t>(number);
}

double decode_double(std::uint64_t bits) {
  const auto number = std::bit_cast<double>(bits);
  if (std::isnan(number) && bits != canonical_nan_bits)
    throw support::InvalidRecordError("a NaN is not in its canonical encoding");
  return number;
}

}  // namespace

/// A little-endian cereal archive over a string. cereal's leading byte-order flag is omitted.
class ByteWriter : private std::streambuf {  // NOLINT(misc-use-internal-linkage): g++ warns for such a member
 public:
  ByteWriter()
      : stream_(this), archive_(stream_, cereal::PortableBinaryOutputArchive::Options::LittleEndian()) {
    bytes.clear();
  }

  void write(auto number) { archive_(number); }
  /// Bypasses the archive: one byte has no byte order, and the stream's overhead would dominate.
  void write(std::uint8_t byte) { bytes.push_back(static_cast<char>(byte)); }
  void write(const PointBits& point) { archive_(cereal::binary_data(point.data(), sizeof(point))); }

  std::string bytes;

 private:
  std::streamsize xsputn(const char* data, std::streamsize size) override {
    bytes.append(data, static_cast<std::size_t>(size));
    return size;
  }

  std::ostream stream_;
  cereal::PortableBinaryOutputArchive archive_;
};

class ByteReader : private std::streambuf {  // NOLINT(misc-use-internal-linkage): g++ warns for such a member
 public:
  ByteReader() : stream_(this), archive_(stream_) {}

  template <class T>
  T read() {
    T number{};
    if constexpr (std::is_same_v<T, std::uint8_t>) {
      number = static_cast<T>(read_bytes(1).front());
    } else if constexpr (std::is_same_v<T, PointBits>) {
      archive_(cereal::binary_data(number.data(), sizeof(number)));
    } else {
      archive_(number);
    }
    return number;
  }

  std::string_view read_bytes(std::size_t size) {
    if (size > unread.size()) [[unlikely]]
      throw_overrun();
    const std::string_view bytes = unread.substr(0, size);
    unread.remove_prefix(size);
    return bytes;
  }

  /// The initial value is the little-endian flag, which the archive's constructor consumes.
  std::string_view unread = "\1";

 private:
  [[noreturn]] static void throw_overrun() {
    throw support::InvalidRecordError("a record runs past the end of its block");
  }

  std::streamsize xsgetn(char* data, std::streamsize size) override {
    const std::string_view bytes = read_bytes(static_cast<std::size_t>(size));
    std::memcpy(data, bytes.data(), bytes.size());
    return size;
  }

  std::istream stream_;
  cereal::PortableBinaryInputArchive archive_;
};

class BinaryWriter::Encoder {
 public:
  void add(const auto& record) {
    limiter_ = {};
    const std::size_t start = out.bytes.size();
    try {
      write(record);
    } catch (const support::InvalidRecordError&) {
      out.bytes.resize(start);
      throw;
    }
  }

  ByteWriter out;

 private:
  void write(const Op& op) { write_body(op.body); }

  void write(const Event& event) {
    write_body(event.body);
    write(event.t);
  }

  template <class... Ts>
  void write_body(const std::variant<Ts...>& body) {
    std::visit(
        [this]<class T>(const T& record) {
          out.write(T::kind.tag);
          T::describe([&](std::string_view /*name*/, auto member, auto... /*constraint*/) {
            this->write(record.*member);
          });
        },
        body);
  }

  void write(bool flag) { out.write(static_cast<std::uint8_t>(flag)); }
  void write(std::int64_t number) { out.write(number); }
  void write(double number) { out.write(encode_double(number)); }

  template <class Enum>
    requires std::is_enum_v<Enum>
  void write(Enum value) {
    out.write(static_cast<std::uint8_t>(value));
  }

  void write_size(std::size_t size) { out.write(static_cast<std::uint32_t>(size)); }

  void write(const std::string& text) {
    write_size(text.size());
    out.bytes += text;
  }

  void write(const Bytes& bytes) {
    write_size(bytes.size());
    out.bytes.append(bytes.begin(), bytes.end());
  }

  void write(const Point& point) {
    out.write(PointBits{encode_double(point.x), encode_double(point.y), encode_double(point.z)});
  }

  void write(const PlayerRef& player) {
    write(player.is_event_player);
    if (!player.is_event_player) write(player.id);
  }

  void write(const Json::Member& member) {
    write(member.key);
    write(member.value);
  }

  void write(const EntityRef& entity) { write(entity.id); }
  void write(std::monostate /*null*/) {}
  void write(const Json& json) { write(json.value); }

  /// Writes an `Anchor` or a `Json::Value`: the index of its alternative, and then that alternative.
  template <class... Ts>
  void write(const std::variant<Ts...>& value) {
    out.write(static_cast<std::uint8_t>(value.index()));
    std::visit([this](const auto& alternative) { this->write(alternative); }, value);
  }

  template <class T>
  void write(const std::optional<T>& value) {
    write(value.has_value());
    if (value) write(*value);
  }

  template <class T>
  void write(const std::vector<T>& items) {
    limiter_.add_values(items.size(), 0);
    write_size(items.size());
    for (const T& item : items) write(item);
  }

  RecordSizeLimiter limiter_;
};

class BinaryReader::Decoder {
 public:
  void read(Record& record) {
    limiter_ = {};
    depth_ = 0;
    if (static_cast<std::uint8_t>(in.unread.front()) < first_event_tag) {
      read(record.body.emplace<Op>());
    } else {
      read(record.body.emplace<Event>());
    }
  }

  ByteReader in;

 private:
  void read(Op& op) { read_body(op.body); }

  void read(Event& event) {
    read_body(event.body);
    read(event.t);
  }

  template <class... Ts>
  void read_body(std::variant<Ts...>& body) {
    using Body = std::variant<Ts...>;
    static constexpr auto readers = [] {
      std::array<void (Decoder::*)(Body&), 256> by_tag{};
      ((by_tag.at(Ts::kind.tag) = &Decoder::read_fields<Ts, Body>), ...);
      return by_tag;
    }();
    const auto reader = readers.at(in.read<std::uint8_t>());
    if (reader == nullptr) throw support::InvalidRecordError("a record has an unknown tag");
    limiter_.add_values(0, ++depth_);
    (this->*reader)(body);
    --depth_;
  }

  template <class T, class Body>
  void read_fields(Body& body) {
    T& record = body.template emplace<T>();
    T::describe(
        [&](std::string_view /*name*/, auto member, auto... /*constraint*/) { this->read(record.*member); });
  }

  template <class T>
  T read_enumerator(std::size_t count) {
    const auto index = in.read<std::uint8_t>();
    if (index >= count) throw support::InvalidRecordError("a boolean or an enumerator is out of range");
    return static_cast<T>(index);
  }

  void read(bool& flag) { flag = read_enumerator<bool>(2); }
  void read(std::int64_t& number) { number = in.read<std::int64_t>(); }
  void read(double& number) { number = decode_double(in.read<std::uint64_t>()); }

  template <class Enum>
    requires std::is_enum_v<Enum>
  void read(Enum& value) {
    value = read_enumerator<Enum>(get_enumerator_names(value).size());
  }

  void read(std::string& text) {
    text = in.read_bytes(in.read<std::uint32_t>());
    if (!support::is_utf8(text)) throw support::InvalidRecordError("a string is not UTF-8");
  }

  void read(Bytes& bytes) {
    const std::string_view encoded = in.read_bytes(in.read<std::uint32_t>());
    bytes.assign(encoded.begin(), encoded.end());
  }

  void read(Point& point) {
    const auto [x, y, z] = in.read<PointBits>();
    point = {decode_double(x), decode_double(y), decode_double(z)};
  }

  void read(PlayerRef& player) {
    read(player.is_event_player);
    if (!player.is_event_player) read(player.id);
  }

  void read(EntityRef& entity) { read(entity.id); }
  void read(std::monostate /*null*/) {}

  template <class... Ts>
  void read(std::variant<Ts...>& value) {
    auto skip_count = read_enumerator<std::size_t>(sizeof...(Ts));
    find_alternative<std::variant<Ts...>>([&]<class T>(std::type_identity<T>) {
      if (skip_count-- > 0) return false;
      this->read(value.template emplace<T>());
      return true;
    });
  }

  void read(Json::Member& member) {
    read(member.key);
    read(member.value);
  }

  /// Reads a field or an object's member. Only an array's item may be null.
  void read(Json& json) {
    read_item(json);
    if (json.get<std::monostate>() != nullptr) throw support::InvalidRecordError("a field is null");
  }

  void read_item(auto& item) { read(item); }

  void read_item(Json& json) {
    read(json.value);
    if (const auto* number = json.get<double>(); number != nullptr && !std::isfinite(*number))
      throw support::InvalidRecordError("a JSON number is not finite");
    if (const auto* members = json.get<Json::Object>()) require_unique_keys(*members);
  }

  template <class T>
  void read(std::optional<T>& value) {
    if (read_enumerator<bool>(2)) read(value.emplace());
  }

  template <class T>
  void read(std::vector<T>& items) {
    const std::size_t count = in.read<std::uint32_t>();
    if (count > in.unread.size()) throw support::InvalidRecordError("a list runs past the end of its block");
    limiter_.add_values(count, ++depth_);
    items.resize(count);
    for (T& item : items) read_item(item);
    --depth_;
  }

  RecordSizeLimiter limiter_;
  std::size_t depth_ = 0;
};

BinaryWriter::BinaryWriter() : encoder_(std::make_unique<Encoder>()) {}

BinaryWriter::~BinaryWriter() = default;

void BinaryWriter::add(const Op& op) { encoder_->add(op); }

void BinaryWriter::add(const Event& event) { encoder_->add(event); }

std::string_view BinaryWriter::bytes() const { return encoder_->out.bytes; }

void BinaryWriter::clear() { encoder_->out.bytes.clear(); }

BinaryReader::BinaryReader() : decoder_(std::make_unique<Decoder>()) {}

BinaryReader::~BinaryReader() = default;

void BinaryReader::open(std::string_view bytes) { decoder_->in.unread = bytes; }

bool BinaryReader::is_at_end() const { return decoder_->in.unread.empty(); }

void BinaryReader::read(Record& record) { decoder_->read(record); }

}  // namespace ringfence::transcript
