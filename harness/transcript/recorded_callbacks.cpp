#include "transcript/recorded_callbacks.hpp"

namespace ringfence::transcript {

void RecordedCallbacks::add(const op::When& when) {
  handlers_[{when.event, when.hazard, when.player_filter, when.name}].by_skip.emplace(
      when.skip.value_or(0), std::pair(when_count_++, when));
}

void RecordedCallbacks::add(const op::HazardRadii& radii) { queued_radii_[radii.hazard].push_back(radii); }

void RecordedCallbacks::discard_pending() {
  for (auto& [label, queue] : queued_radii_) {
    if (!queue.empty()) last_radii_.insert_or_assign(label, std::move(queue.back()));
  }
  queued_radii_.clear();
  handlers_.clear();
  job_limit_.reset();
}

void RecordedCallbacks::set_hazard_label(std::int64_t serial, const std::optional<std::string>& label) {
  if (label) {
    labels_.insert_or_assign(serial, *label);
    if (!last_radii_.empty()) last_radii_.erase(*label);
  } else {
    labels_.erase(serial);
  }
}

std::vector<const op::When*> RecordedCallbacks::trigger_handlers(const DispatchKey& key) {
  if (handlers_.empty()) return {};
  // A `when` may omit the hazard, the player or the name, so look up every subset of the three.
  std::vector<Pattern> patterns{{key.topic, std::nullopt, std::nullopt, std::nullopt}};
  const auto add_patterns_with = [&]<std::size_t field>(const auto& value) {
    for (Pattern& pattern : std::vector(patterns)) {
      std::get<field>(pattern) = value;
      patterns.push_back(std::move(pattern));
    }
  };
  if (const auto label = labels_.find(key.serial.value_or(0)); label != labels_.end())
    add_patterns_with.operator()<1>(label->second);
  if (key.player) add_patterns_with.operator()<2>(*key.player);
  if (key.name) add_patterns_with.operator()<3>(std::string(*key.name));

  std::map<std::size_t, const op::When*> by_sequence_number;
  for (const Pattern& pattern : patterns) {
    const auto found = handlers_.find(pattern);
    if (found == handlers_.end()) continue;
    const auto [first, last] = found->second.by_skip.equal_range(found->second.dispatch_count++);
    for (auto entry = first; entry != last; ++entry)
      by_sequence_number.emplace(entry->second.first, &entry->second.second);
  }
  std::vector<const op::When*> triggered;
  triggered.reserve(by_sequence_number.size());
  for (const auto& [sequence_number, when] : by_sequence_number) triggered.push_back(when);
  return triggered;
}

const op::HazardRadii* RecordedCallbacks::consume_radii(std::int64_t serial) {
  if (queued_radii_.empty() && last_radii_.empty()) return nullptr;
  const auto label = labels_.find(serial);
  if (label == labels_.end()) return nullptr;
  if (const auto queue = queued_radii_.find(label->second);
      queue != queued_radii_.end() && !queue->second.empty()) {
    last_radii_.insert_or_assign(label->second, std::move(queue->second.front()));
    queue->second.pop_front();
  }
  const auto radii = last_radii_.find(label->second);
  return radii != last_radii_.end() ? &radii->second : nullptr;
}

}  // namespace ringfence::transcript
