#pragma once

#include <gmock/gmock.h>

#include <ringfence/hazards/scene.hpp>
#include <set>

namespace ringfence::test {

/// A `Scene` that asserts C1 and C10: a visual is shown for one hazard at a time, and is hidden and then
/// destroyed exactly once before the scene is destructed.
class StrictScene : public Scene {
 public:
  ~StrictScene() override { EXPECT_THAT(existing, testing::IsEmpty()); }

  Visual create() { return *existing.insert(++last_visual_).first; }
  void show(const Placement& placement, const SpawnMessage& /*hazard*/) override {
    EXPECT_TRUE(existing.contains(placement.visual) && shown.insert(placement.visual).second);
  }
  void hide(Visual visual) override { EXPECT_EQ(shown.erase(visual), 1U); }
  void destroy(Visual visual) override {
    EXPECT_TRUE(!shown.contains(visual) && existing.erase(visual) == 1);
  }
  void move_parts(std::span<const Placement> /*placements*/) override {}
  void move_model(const Placement& /*placement*/) override {}
  void clear_effects(Visual /*visual*/) override {}
  void quiet_effects(Visual /*visual*/) override {}
  std::optional<Vec3> locate(const Instance& /*anchor*/) override { return std::nullopt; }
  void set_stepping(bool enabled) override { stepping = enabled; }

  std::set<Visual> existing;
  std::set<Visual> shown;
  bool stepping = false;

 private:
  Visual last_visual_ = 0;
};

}  // namespace ringfence::test
