#include "recorder/exclusive_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include "test_support.hpp"

namespace ringfence::test {
namespace {

using ExclusiveFileTest = TempDirectoryTest;

auto throws_error_code(std::errc expected) {
  return testing::Throws<std::system_error>(testing::Property(&std::system_error::code, expected));
}

TEST_F(ExclusiveFileTest, NumbersThePathIfTheFileExists) {
  write_input("a.2.trace", "second");
  fs::path path = write_input("a.trace", "first");
  recorder::ExclusiveFileBuffer file;
  file.open(path);
  file.sputn("third", 5);
  EXPECT_EQ(path, "a.3.trace");
  EXPECT_EQ(read_file("a.trace") + read_file("a.2.trace") + read_file(path), "firstsecondthird");
}

TEST_F(ExclusiveFileTest, ThrowsIfTheDirectoryIsMissing) {
  fs::path path = "missing/a.trace";
  recorder::ExclusiveFileBuffer file;
  EXPECT_THAT([&] { file.open(path); }, throws_error_code(std::errc::no_such_file_or_directory));
}

TEST_F(ExclusiveFileTest, ThrowsInsteadOfRaisingSigpipe) {
  fs::path path = "pipe";
  ASSERT_EQ(::mkfifo(path.c_str(), 0600), 0);
  const int reader = ::open(path.c_str(), O_RDONLY | O_NONBLOCK);
  recorder::ExclusiveFileBuffer file;
  file.open(path);
  ::close(reader);
  EXPECT_THAT([&] { file.sputn("a", 1); }, throws_error_code(std::errc::broken_pipe));
}

}  // namespace
}  // namespace ringfence::test
