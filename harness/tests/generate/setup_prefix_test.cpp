#include "generate/setup_prefix.hpp"

#include <gtest/gtest.h>

#include "parse_ops.hpp"

namespace ringfence::generate {
namespace {

std::string format_create(const std::string& owner, const std::string& id) {
  return R"({"op":"zone.create","player":2,"owner":")" + owner + R"(","zone":{"id":")" + id +
         R"(","position":[0,0,0],"radius":1}})" + "\n";
}

std::string format_inside(int handle) { return to_jsonl(Ops{{op::ZoneInside{{2}, "a", handle}}}); }

std::string replace_prefix(const std::string& prefix, const std::string& suffix) {
  return to_jsonl(replace_prefix_with_setup(test::parse_jsonl_ops(prefix + suffix),
                                            test::parse_jsonl_ops(prefix).size()));
}

TEST(SetupPrefix, RecreatesOnlyWhatStillExistsAndRemapsHandles) {
  const std::string definitions = R"({"op":"hazard.define","id":1,"outer":5}
{"op":"hazard.swept","id":1}
)";
  const std::string player = R"({"op":"join","player":2}
{"op":"client.open","player":2}
)";
  const std::string prefix = definitions + player + format_create("a", "replaced") +
                             format_create("a", "removed") + format_create("b", "stopped") +
                             format_create("a", "replaced") + R"({"op":"join","player":1}
{"op":"leave","player":1}
{"op":"entity.place","entity":5,"position":[1,0,0],"kind":"model"}
{"op":"entity.place","entity":5,"position":[2,0,0]}
{"op":"entity.place","entity":6,"position":[1,0,0]}
{"op":"entity.destroy","entity":6}
{"op":"zone.remove","player":2,"owner":"a","handle":2}
{"op":"zone.stopOwner","player":2,"owner":"b"}
{"op":"zone.crossings","player":2,"owner":"a","handle":4}
)";
  const std::string setup =
      definitions + R"({"op":"entity.place","entity":5,"position":[2,0,0],"kind":"model"})" + "\n" + player +
      format_create("a", "replaced") + R"({"op":"zone.crossings","player":2,"owner":"a","handle":1})" + "\n";
  EXPECT_EQ(replace_prefix(prefix, format_inside(2) + format_inside(4) + format_inside(5)),
            setup + format_inside(0) + format_inside(1) + format_inside(2));
}

TEST(SetupPrefix, HandlesFollowAZoneRestart) {
  const std::string join = to_jsonl(Ops{{op::Join{{2}}}});
  const std::string restart = to_jsonl(Ops{{op::ZoneRestart{.player = {2}, .first_handle = 10}}});
  EXPECT_EQ(replace_prefix(join + format_create("a", "old") + restart + format_create("a", "new"),
                           format_inside(10) + restart + format_inside(10)),
            join + format_create("a", "new") + format_inside(1) + restart + format_inside(10));
}

}  // namespace
}  // namespace ringfence::generate
