#pragma once

#include <string>
#include <string_view>

namespace ringfence::view {

/// Returns the files of page/ as one HTML document, with `json` escaped and embedded as its data.
[[nodiscard]] std::string render_html(std::string_view json);

}  // namespace ringfence::view
