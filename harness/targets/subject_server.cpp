#include "targets/subject_server.hpp"

#include <fmt/format.h>

#include <istream>
#include <ostream>

#include "support/errors.hpp"
#include "support/text.hpp"
#include "transcript/capabilities.hpp"
#include "transcript/json_parser.hpp"
#include "transcript/json_writer.hpp"
#include "transcript/record_parser.hpp"
#include "transcript/validator.hpp"
#include "world/world.hpp"

namespace ringfence::targets {
namespace {

using namespace transcript;

class LibraryServer : private EventSink {
 public:
  explicit LibraryServer(std::ostream& out) : out_(out) {}

  void handle_request(std::string_view line) {
    Json& object = parser_.parse_object(line);
    const Json* op = object.find("op");
    const auto* name = op != nullptr ? op->get<std::string>() : nullptr;
    if (name == nullptr) throw support::InvalidRecordError("expected an op");
    if (*name == "hello") {
      const Capabilities all = Capabilities::all();
      out_ << fmt::format(R"({{"done":true,"ops":["{}"],"events":["{}"]}})", fmt::join(all.ops, R"(",")"),
                          fmt::join(all.events, R"(",")"))
           << '\n';
      return;
    }
    if (*name == "reset") {
      world_.emplace(static_cast<EventSink&>(*this));
      validator_ = {};
    } else {
      parse_record(object, record_);
      validator_.check(record_);
      world_->apply(*record_.op());
    }
    out_ << "{\"done\":true}\n";
  }

 private:
  void event(const transcript::Event& event) override {
    text_.clear();
    append_json(text_, event);
    out_ << text_ << '\n';
  }

  std::ostream& out_;
  std::string text_;
  JsonParser parser_;
  Validator validator_;
  Record record_;
  std::optional<world::World> world_{std::in_place, static_cast<EventSink&>(*this)};
};

}  // namespace

void serve_library(std::istream& in, std::ostream& out) {
  in.tie(nullptr);
  LibraryServer server(out);
  std::string line;
  for (std::size_t line_number = 1; std::getline(in, line); ++line_number) {
    try {
      if (const std::string_view text = support::trim_whitespace(line);
          !text.empty() && !text.starts_with("//"))
        server.handle_request(text);
    } catch (const support::InvalidRecordError& error) {
      throw support::FatalError(fmt::format("standard input:{}: {}", line_number, error.what()));
    }
    // Flush only if the client may be waiting, so that ops sent ahead do not cost a write each.
    if (in.rdbuf()->in_avail() <= 0) out.flush();
  }
}

}  // namespace ringfence::targets
