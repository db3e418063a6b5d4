#pragma once

#include <cstdlib>

#include "test_support.hpp"

namespace ringfence::test {

/// A minimal module in one host language, which handles `query` by running a test's code.
struct HostLanguage {
  std::string name;
  std::string flag;
  /// `CODE` marks the body of the handler, which starts on line 2.
  std::string module_template;
  std::string query;

  [[nodiscard]] std::string make_module(std::string_view code) const {
    return replace_first(module_template, "CODE", code);
  }

  friend std::ostream& operator<<(std::ostream& out, const HostLanguage& language) {
    return out << language.name;
  }
};

inline const HostLanguage lua_language{
    "Lua", "--lua-zones",
    "local function query(zone)\nCODE\nend\nreturn {contains = query, normalize = query, bounds = query}\n",
    R"({"op":"zone.bounds","zone":{}})"
    "\n"};
inline const HostLanguage luau_language{
    "Luau", "--luau-hazards",
    "local function query(): any\nCODE\nend\nreturn {inBand = query, attach = function() return {} end}\n",
    R"({"op":"hazard.inBand","point":[0,0,0],"anchor":[0,0,0],"inner":0,"outer":1,"height":1})"
    "\n"};

/// Skips the Luau instance of a test if luau-web is not installed.
class HostLanguageTest : public TempDirectoryTest, public testing::WithParamInterface<HostLanguage> {
 protected:
  static bool is_luau() { return GetParam().name == luau_language.name; }

  void SetUp() override {
    if (is_luau() && std::getenv("NODE_PATH") == nullptr)
      GTEST_SKIP() << "luau-web is optional: ci/test installs it and sets NODE_PATH";
  }
};

}  // namespace ringfence::test
