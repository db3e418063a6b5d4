// Each transcript under corpus/ is a separate test. They are discovered at startup.

#include <algorithm>
#include <set>

#include "run_helpers.hpp"
#include "transcript/trace.hpp"

namespace ringfence::test {
namespace {

using transcript::Encoding;

std::vector<fs::path> find_corpus_files(std::string_view extension) {
  std::vector<fs::path> files = transcript::find_transcripts({source_directory / "corpus"});
  std::erase_if(files, [&](const fs::path& path) { return path.extension() != extension; });
  return files;
}

std::string make_test_name(const testing::TestParamInfo<fs::path>& info) {
  std::string name = info.param.lexically_relative(source_directory / "corpus").replace_extension().string();
  std::ranges::replace_if(name, [](unsigned char byte) { return std::isalnum(byte) == 0; }, '_');
  return name;
}

/// Checks `recording`, in either encoding, as `ringfence replay` does.
std::string replay_recording(const std::string& recording) {
  return format_verdict(
      run_jsonl(recording, {check::get_expectation_checkers(transcript::Precision::same_bits)}));
}

using Scenario = testing::TestWithParam<fs::path>;

TEST_P(Scenario, PassesAndReplays) {
  std::ostringstream out;
  const RunResult result = run_jsonl(
      read_file(GetParam()),
      {get_default_checkers(check::EventOrigin::library), {make_writer(out, Encoding::trace).get()}});
  ASSERT_EQ(format_verdict(result), "passed") << "For details: ringfence run " << GetParam();
  // Other directories may contain saved findings, which only the model and the invariants check.
  EXPECT_TRUE(GetParam().parent_path().filename() != "rules" || result.expectation_count > 0);
  if (result.event_count == 0) return;

  const std::string recording = out.str();
  EXPECT_EQ(replay_recording(recording), "passed");
  EXPECT_TRUE(convert_encoding(convert_encoding(recording, Encoding::jsonl), Encoding::trace) == recording);
}

INSTANTIATE_TEST_SUITE_P(Corpus, Scenario, testing::ValuesIn(find_corpus_files(".jsonl")), make_test_name);

using Golden = testing::TestWithParam<fs::path>;

TEST_P(Golden, Replays) {
  EXPECT_EQ(replay_recording(read_file(GetParam())), "passed")
      << "For details: ringfence replay " << GetParam();
}

INSTANTIATE_TEST_SUITE_P(Corpus, Golden, testing::ValuesIn(find_corpus_files(".trace")), make_test_name);

TEST(Corpus, HasAScenarioForEveryRule) {
  std::set<std::string> covered_rule_ids;
  for (const fs::path& path : transcript::find_transcripts({source_directory / "corpus/rules"})) {
    const std::string name = path.filename();
    covered_rule_ids.insert(name.substr(0, name.find('-')));
  }
  for (const check::RuleEntry& rule : check::get_rule_table())
    EXPECT_EQ(covered_rule_ids.erase(std::string(rule.id)), 1U) << rule.id;
  EXPECT_THAT(covered_rule_ids, testing::IsEmpty());
}

// This ensures that a change to any tag or field makes a golden trace fail to replay.
TEST(Corpus, HasEveryOpAndEventInTheGoldenTracesOfThisFormat) {
  std::string golden_text;
  for (const fs::path& path : transcript::find_transcripts(
           {source_directory / "corpus/golden" / ("v" + std::to_string(transcript::trace_version))})) {
    golden_text += convert_encoding(read_file(path), Encoding::jsonl);
  }
  const std::string manual = read_file(source_directory / "docs/reference/transcripts.md");
  const auto expect_coverage = [&]<class T>(std::type_identity<T>) {
    const std::string name(T::kind.name);
    EXPECT_NE(golden_text.find(":\"" + name + "\""), std::string::npos) << name << " is in no golden trace";
    EXPECT_NE(manual.find("`" + name + "`"), std::string::npos) << name << " is not in the manual";
    return false;
  };
  transcript::find_alternative<transcript::Op::Body::Variant>(expect_coverage);
  transcript::find_alternative<transcript::Event::Body::Variant>(expect_coverage);
}

}  // namespace
}  // namespace ringfence::test
