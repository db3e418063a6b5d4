#include "world/event_log.hpp"

namespace ringfence::test {
namespace {

/// Returns the error of each `Result` that the ops in `jsonl` cause.
std::vector<std::string> collect_errors(const std::string& jsonl) {
  EventLog log;
  world::World world(log);
  apply_ops(world, jsonl);
  std::vector<std::string> errors;
  for (const event::Result& result : select_bodies<event::Result>(log.events))
    errors.push_back(result.error.value_or(""));
  return errors;
}

TEST(OpExecutor, RejectsEveryZoneServiceOpForAnUnknownPlayer) {
  EXPECT_EQ(collect_errors(R"({"op":"zone.create","player":7,"owner":"o","zone":{}}
{"op":"zone.crossings","player":7,"owner":"o","handle":1}
{"op":"zone.remove","player":7,"owner":"o","handle":1}
{"op":"zone.inside","player":7,"owner":"o","handle":1}
{"op":"zone.poll","player":7}
{"op":"zone.stopOwner","player":7,"owner":"o"}
{"op":"zone.restart","player":7})"),
            std::vector<std::string>(7, "player_not_found"));
}

TEST(OpExecutor, RejectsEveryClientOpForAPlayerWithoutAClient) {
  EXPECT_EQ(collect_errors(R"({"op":"join","player":7}
{"op":"client.step","player":7}
{"op":"client.receive","player":7,"frame":"00"}
{"op":"client.stream","player":7,"anchor":{"player":7},"present":false}
{"op":"client.destroy","player":7}
{"op":"link.set","player":7}
{"op":"link.next","player":7,"arrivals":[]})"),
            std::vector<std::string>(6, "client_not_found"));
}

}  // namespace
}  // namespace ringfence::test
