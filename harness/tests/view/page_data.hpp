#pragma once

#include <fmt/core.h>

#include "test_support.hpp"
#include "transcript/json_parser.hpp"
#include "transcript/json_writer.hpp"
#include "view/page.hpp"

namespace ringfence::test {

using testing::ElementsAre;
using transcript::Json;

/// The JSON data embedded in a page.
class PageData {
 public:
  explicit PageData(const std::string& html) {
    const std::size_t start = html.find('>', html.find(R"(<script id="data")")) + 1;
    data_ = transcript::JsonParser().parse_object(html.substr(start, html.find("</script", start) - start));
  }

  [[nodiscard]] const Json::Array& get_timeline_array(std::string_view key) const {
    return *data_.find("timeline")->find(key)->get<Json::Array>();
  }
  [[nodiscard]] std::string get_report() const { return to_json(*data_.find("report")); }

  /// Returns the explanation of each annotation whose text starts with `prefix`.
  [[nodiscard]] std::vector<std::string> get_explanations(std::string_view prefix) const {
    std::vector<std::string> explanations;
    for (const Json& annotation : get_timeline_array("annotations")) {
      if (!annotation.find("text")->get<std::string>()->starts_with(prefix)) continue;
      const Json* explanation = annotation.find("explanation");
      explanations.push_back(explanation != nullptr ? *explanation->get<std::string>() : "");
    }
    return explanations;
  }

 private:
  Json data_;
};

/// Loads the transcript `bytes`, in either encoding, under the name "input".
inline view::ViewInput load_input(const std::string& bytes, std::optional<view::RunMode> mode = {}) {
  const auto open = [bytes, stream = std::make_shared<std::istringstream>()] {
    return transcript::make_reader(*stream = std::istringstream(bytes), "input");
  };
  return view::load_view_input(open, {}, mode);
}

inline PageData render_page_data(const view::ViewInput& input, const view::PageOptions& options = {}) {
  return PageData(render_page(input, options).html);
}

inline PageData render_page_data(const std::string& bytes, const view::PageOptions& options = {}) {
  return render_page_data(load_input(bytes), options);
}

/// A ring with radii 9 and 11, and player 7 inside its hole, after the first sweep.
inline const std::string thin_ring = R"({"op":"hazard.define","id":1,"inner":9,"outer":11}
{"op":"join","player":7,"position":[8,0,0]}
{"op":"hazard.spawn","id":1,"anchor":[0,0,0],"as":"ring"}
{"op":"advance","seconds":0.125}
)";

/// Returns ops that move player 7 to `position` and advance by one sweep.
inline std::string move_and_advance(std::string_view position) {
  return fmt::format(
      "{{\"op\":\"move\",\"player\":7,\"position\":{}}}\n{{\"op\":\"advance\",\"seconds\":0.125}}\n",
      position);
}

/// Player 7 crosses the ring between two sweeps. It lasts 0.375 s.
inline const std::string ring_crossing =
    thin_ring + move_and_advance("[12,0,0]") + move_and_advance("[13,0,0]");

}  // namespace ringfence::test
