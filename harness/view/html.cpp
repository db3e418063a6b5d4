#include "view/html.hpp"

#include <map>
#include <sstream>

namespace ringfence::view {
namespace {

using Files = std::map<std::string_view, std::string_view>;

/// Concatenates the modules without their imports. main.mjs is last, since only it has side effects on load.
std::string bundle_modules(const Files& files) {
  std::string script;
  const auto append_module = [&](std::string_view module) {
    std::istringstream lines{std::string(module)};
    for (std::string line; std::getline(lines, line);) {
      if (!line.starts_with("import ")) script.append(line).append("\n");
    }
  };
  for (const auto& [name, text] : files) {
    if (name.ends_with(".mjs") && name != "main.mjs") append_module(text);
  }
  append_module(files.at("main.mjs"));
  return script;
}

/// Escapes each "<", which prevents "</script" and "<!--". In JSON that character occurs only inside strings.
std::string escape_tags(std::string_view json) {
  std::string escaped;
  escaped.reserve(json.size());
  for (std::size_t index = json.find('<'); index != std::string_view::npos; index = json.find('<')) {
    escaped.append(json.substr(0, index)).append("\\u003c");
    json.remove_prefix(index + 1);
  }
  escaped.append(json);
  return escaped;
}

}  // namespace

std::string render_html(std::string_view json) {
  const Files files{
#include "view_page.inc"
  };
  std::string html(files.at("page.html"));
  const auto replace_marker = [&](std::string_view marker, std::string_view content) {
    html.replace(html.find(marker), marker.size(), content);
  };
  replace_marker("/* page.css */", files.at("page.css"));
  replace_marker("/* main.mjs */", bundle_modules(files));
  // Last, so that text in the data is never mistaken for a marker.
  replace_marker("/* data */", escape_tags(json));
  return html;
}

}  // namespace ringfence::view
