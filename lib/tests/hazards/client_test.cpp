// Behaviour that a scenario cannot express, such as hooks that call the client. corpus/ tests the rules.

#include "kernel_fixture.hpp"
#include "strict_scene.hpp"

namespace ringfence::test {
namespace {

class ClientTest : public KernelFixture {
 protected:
  Result<> receive(const Message& message) { return client->receive(Frame(message).bytes()); }

  StrictScene scene;
  std::optional<HazardClient> client{std::in_place, kernel, scene};
  VisualDefinition definition{.outer = 5, .create = [this] { return scene.create(); }};
};

TEST_F(ClientTest, RejectsInvalidDefinitions) {
  EXPECT_EQ(client->define(256, definition).error(), Error::invalid_id);
  EXPECT_EQ(client->define(0, {.outer = 5}).error(), Error::create_required);
  definition.linger_seconds = -1;
  EXPECT_EQ(client->define(0, definition).error(), Error::invalid_duration);
  EXPECT_THAT(scene.existing, IsEmpty());
}

TEST_F(ClientTest, ExceptionFromCreateDropsOnlyThatHazard) {
  definition.create = [&] {
    return scene.existing.size() < 2 ? scene.create() : throw std::runtime_error("out of meshes");
  };
  ASSERT_TRUE(client->define(0, definition));
  for (Serial serial = 1; serial <= 4; ++serial) EXPECT_TRUE(receive(SpawnMessage{serial}));
  EXPECT_EQ(scene.shown.size(), 2U);
  EXPECT_THAT(warnings, ElementsAre("Create of visual id 0 threw: out of meshes"));
}

TEST_F(ClientTest, C10_AnyCallbackMayDestroyTheClient) {
  for (int destroying_callback = 0; destroying_callback < 5; ++destroying_callback) {
    client.emplace(kernel, scene);
    const auto destroy_if_selected = [&](int callback_index) {
      if (callback_index == destroying_callback && scene.shown.size() >= 2) client.reset();
    };
    definition.create = [&] { return destroy_if_selected(0), scene.create(); };
    definition.outer = [&](double) { return destroy_if_selected(1), 5.0; };
    definition.on_acquire = [&](Visual, double) { destroy_if_selected(2); };
    definition.on_render = [&](const Render&) { destroy_if_selected(3); };
    definition.on_retire = [&](Visual, double) { destroy_if_selected(4); };
    ASSERT_TRUE(client->define(0, definition));
    for (Serial serial = 1; serial <= 3 && client; ++serial) receive(SpawnMessage{serial});
    if (client) client->step();
    if (client) receive(SpawnMessage{1});
    EXPECT_TRUE(!client && scene.existing.empty() && !scene.stepping) << destroying_callback;
  }
}

TEST_F(ClientTest, C1_HookMayCallReceiveAndStep) {
  int render_count = 0;
  definition.on_render = [&](const Render&) {
    ++render_count;
    client->step();
    receive(RetireMessage{2});
    receive(SpawnMessage{1});
  };
  ASSERT_TRUE(client->define(0, definition));
  receive(SpawnMessage{1});
  receive(SpawnMessage{2});
  client->step();
  EXPECT_EQ(render_count, 1);
  EXPECT_EQ(scene.shown.size(), 1U);
}

TEST_F(ClientTest, C10_DefineAndReceiveFailAfterDestroy) {
  client->destroy();
  EXPECT_EQ(client->define(0, definition).error(), Error::destroyed);
  EXPECT_EQ(receive(SpawnMessage{}).error(), Error::destroyed);
}

}  // namespace
}  // namespace ringfence::test
