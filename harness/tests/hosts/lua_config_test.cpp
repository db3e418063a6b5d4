#include "hosts/lua_config.hpp"

#include "support/errors.hpp"
#include "test_support.hpp"

namespace ringfence::test {
namespace {

class LuaConfig : public TempDirectoryTest {
 protected:
  static hosts::LuaConfig load_config(std::string_view code, double timeout_seconds = 60) {
    return hosts::LuaConfig({.files = {write_input("config.lua", code)}, .timeout_seconds = timeout_seconds});
  }

  static const hosts::Table::Function& get_function(const hosts::LuaConfig& config, std::size_t index) {
    return std::get<hosts::Table::Function>(config.get_roots().at(0).table->entries.at(index).value);
  }
};

TEST_F(LuaConfig, CopiesGlobalsAndTheResultWithTheirLines) {
  const hosts::LuaConfig config =
      load_config("Shared = {\n  'a', 'b'}\nreturn {y = Shared, x = Shared, [5] = 1}");
  const std::vector<hosts::RootTable>& roots = config.get_roots();
  ASSERT_EQ(roots.size(), 2U);
  EXPECT_EQ(roots[0].name, "Shared");
  EXPECT_EQ(roots[0].table->file, "config.lua");
  EXPECT_EQ(roots[0].table->line, 2U);
  EXPECT_TRUE(roots[0].table->is_list);

  EXPECT_EQ(roots[1].name, "return");
  EXPECT_FALSE(roots[1].table->is_list);
  const std::vector<hosts::Table::Entry>& entries = roots[1].table->entries;
  ASSERT_EQ(entries.size(), 3U);
  EXPECT_EQ(entries[0].key.integer(), 5);
  EXPECT_EQ(entries[1].get_name(), "x");
  EXPECT_EQ(entries[1].get_table(), roots[0].table);
  EXPECT_EQ(entries[2].get_table(), roots[0].table);
}

TEST_F(LuaConfig, SkipsAShebangLineAndPreservesLineNumbers) {
  const hosts::LuaConfig config({.files = {write_input("config.luau", "#!/usr/bin/env luau\nreturn {Size}")},
                                 .prelude = write_input("prelude.lua", "#!/usr/bin/env lua\nSize = 1")});
  ASSERT_EQ(config.get_roots().size(), 1U);
  EXPECT_EQ(config.get_roots()[0].table->line, 2U);
  EXPECT_EQ(config.get_roots()[0].table->entries.size(), 1U);
}

TEST_F(LuaConfig, MergesInheritedFields) {
  const hosts::LuaConfig config =
      load_config("Base = {a = 1, b = 2}\nreturn setmetatable({b = 3}, {__index = Base})");
  EXPECT_TRUE(config.get_roots().at(0).table->is_prototype);
  const std::vector<hosts::Table::Entry>& entries = config.get_roots().at(1).table->entries;
  ASSERT_EQ(entries.size(), 2U);
  EXPECT_EQ(std::get<transcript::Json>(entries[0].value).number(), 1);
  EXPECT_EQ(std::get<transcript::Json>(entries[1].value).number(), 3);
}

TEST_F(LuaConfig, MarksOnlyUnmodifiedPreludeTablesAsStubs) {
  const hosts::LuaConfig config({.files = {write_input("config.lua", "Modified.x = 1")},
                                 .prelude = write_input("prelude.lua", "Modified, Unmodified = {}, {}")});
  ASSERT_EQ(config.get_roots().size(), 2U);
  for (const hosts::RootTable& root : config.get_roots())
    EXPECT_EQ(root.table->is_stub, root.name == "Unmodified") << root.name;
}

TEST_F(LuaConfig, WrapsFunctions) {
  const hosts::LuaConfig config = load_config("return {function(x) return 2 * x end, function() end, error}");
  EXPECT_EQ(get_function(config, 0)(4), 8);
  EXPECT_THROW(get_function(config, 1)(4), std::runtime_error);
  EXPECT_THROW(get_function(config, 2)(4), std::runtime_error);
}

TEST_F(LuaConfig, ThrowsOnAnErrorOrAtALimit) {
  EXPECT_THROW(load_config("x = {"), support::FatalError);
  EXPECT_THROW(load_config("error('broken')"), support::FatalError);
  EXPECT_THROW(load_config("local big = string.rep('x', 1 << 30)"), support::FatalError);
  EXPECT_THROW(load_config("while true do end", 0.05), support::FatalError);
}

}  // namespace
}  // namespace ringfence::test
