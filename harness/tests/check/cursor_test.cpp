#include "check/cursor.hpp"

#include "run_helpers.hpp"

namespace ringfence::test {
namespace {

/// Returns 0 for null.
std::size_t get_line(const transcript::Record* record) { return record != nullptr ? record->line : 0; }

TEST(Cursor, PeekConsumesNothingAndKeepsTheCurrentOpValid) {
  const std::vector<transcript::Record> records = parse_records(entry_transcript);
  transcript::MemorySource source(records, "input");
  check::Cursor cursor(source);
  const transcript::Record* first_op = cursor.read_op();
  EXPECT_EQ(get_line(cursor.peek(5)), 7U);
  EXPECT_EQ(get_line(cursor.peek(6)), 0U);
  EXPECT_EQ(get_line(cursor.peek(0)), 2U);
  EXPECT_EQ(get_line(cursor.peek(1)), 3U);
  EXPECT_EQ(get_line(first_op), 1U);
  EXPECT_FALSE(cursor.has_read_event_line());

  for (const std::size_t line : {2U, 3U, 4U}) EXPECT_EQ(get_line(cursor.read_op()), line);
  EXPECT_EQ(get_line(cursor.peek_event()), 5U);
  EXPECT_EQ(get_line(cursor.peek(1)), 6U);
  EXPECT_EQ(get_line(cursor.read_op()), 6U);
  EXPECT_EQ(get_line(cursor.read_op()), 0U);
  EXPECT_EQ(get_line(cursor.peek(0)), 0U);
}

TEST(Cursor, ReportsATruncationWhenItIsReachedAndNotWhenItIsPeekedAt) {
  const std::string trace = convert_encoding(hazard_setup, transcript::Encoding::trace);
  std::istringstream in(trace.substr(0, trace.size() - 1));
  const std::unique_ptr<transcript::Source> source = transcript::make_reader(in, "input");
  check::Cursor cursor(*source);
  EXPECT_EQ(cursor.peek(3), nullptr);
  for (const std::size_t line : {1U, 2U, 3U}) {
    EXPECT_EQ(cursor.get_truncation(), nullptr);
    EXPECT_EQ(get_line(cursor.read_op()), line);
  }
  EXPECT_NE(cursor.get_truncation(), nullptr);
}

}  // namespace
}  // namespace ringfence::test
