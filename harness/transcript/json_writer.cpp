#include "transcript/json_writer.hpp"

#include <fmt/compile.h>

#include <cmath>

#include "support/text.hpp"

namespace ringfence::transcript {
namespace {

constexpr std::size_t max_summary_size = 200;

const auto* get_if_present(const auto& field) { return &field; }

template <class T>
const T* get_if_present(const std::optional<T>& field) {
  return field ? &*field : nullptr;
}

class JsonWriter {
 public:
  explicit JsonWriter(std::string& out) : out_(out) {}

  void write(const Op& op) {
    out_ += R"({"op":)";
    write(op.name());
    write_fields(op.body, R"(,")", R"(":)");
    out_ += '}';
  }

  void write(const Event& event) {
    out_ += '{';
    if (event.t) {
      out_ += R"("t":)";
      write(*event.t);
      out_ += ',';
    }
    out_ += R"("event":)";
    write(event.name());
    write_fields(event.body, R"(,")", R"(":)");
    out_ += '}';
  }

  void write(const Json& json) {
    std::visit([this](const auto& value) { this->write(value); }, json.value);
  }

  void write(std::string_view text) { support::append_json_string(out_, text); }

  /// Writes each field that is present as `before_name`, its name, `after_name` and its value.
  void write_fields(const auto& body, std::string_view before_name, std::string_view after_name) {
    for_each_field(body, [&](std::string_view name, const auto& field) {
      if (const auto* value = get_if_present(field)) {
        out_.append(before_name).append(name).append(after_name);
        this->write(*value);
      }
    });
  }

 private:
  void write(std::monostate /*null*/) { out_ += "null"; }
  void write(bool flag) { out_ += flag ? "true" : "false"; }
  void write(const std::string& text) { write(std::string_view(text)); }
  void write(std::int64_t number) { out_ += fmt::format_int(number).c_str(); }

  void write(double number) {
    if (!std::isfinite(number)) {
      write(Json(number));
    } else if (number == 0 && std::signbit(number)) {
      out_ += "-0.0";  // Many parsers read "-0" as the integer 0.
    } else {
      std::array<char, 32> digits{};
      out_.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), number));
    }
  }

  template <class Enum>
    requires std::is_enum_v<Enum>
  void write(Enum value) {
    write(get_name(value));
  }

  void write(const Point& point) { write_list('[', std::array{point.x, point.y, point.z}, ']'); }

  void write(const PlayerRef& player) {
    if (player.is_event_player) {
      write(event_hazard_label);
    } else {
      write(player.id);
    }
  }

  void write(const Anchor& anchor) {
    if (const auto* point = std::get_if<Point>(&anchor)) {
      write(*point);
    } else if (const auto* entity = std::get_if<EntityRef>(&anchor)) {
      out_ += fmt::format(R"({{"entity":{}}})", entity->id);
    } else {
      out_ += R"({"player":)";
      write(std::get<PlayerRef>(anchor));
      out_ += '}';
    }
  }

  void write(const Bytes& bytes) {
    out_ += '"';
    constexpr std::string_view digits = "0123456789abcdef";
    for (const std::uint8_t byte : bytes) {
      out_ += digits[byte / 16];
      out_ += digits[byte % 16];
    }
    out_ += '"';
  }

  void write(const Json::Member& member) {
    write(member.key);
    out_ += ':';
    write(member.value);
  }

  void write(const Json::Object& members) { write_list('{', members, '}'); }

  template <class T>
  void write(const std::vector<T>& items) {
    write_list('[', items, ']');
  }

  void write_list(char open, const auto& items, char close) {
    out_ += open;
    for (const auto& item : items) {
      if (&item != items.data()) out_ += ',';
      write(item);
    }
    out_ += close;
  }

  std::string& out_;
};

std::string summarize_record(const auto& record) {
  std::string out(record.name());
  JsonWriter(out).write_fields(record.body, " ", "=");
  return support::truncate_utf8(std::move(out), max_summary_size);
}

}  // namespace

void append_json(std::string& out, const Op& op) { JsonWriter(out).write(op); }

void append_json(std::string& out, const Event& event) { JsonWriter(out).write(event); }

void append_json(std::string& out, const Json& json) { JsonWriter(out).write(json); }

std::string to_jsonl(const Ops& ops) {
  std::string text;
  for (const Op& op : ops) {
    append_json(text, op);
    text += '\n';
  }
  return text;
}

std::string format_summary(const Op& op) { return summarize_record(op); }

std::string format_summary(const Event& event) { return summarize_record(event); }

}  // namespace ringfence::transcript
