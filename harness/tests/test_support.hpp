#pragma once

#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "support/files.hpp"
#include "transcript/files.hpp"

namespace ringfence::test {

namespace fs = std::filesystem;
using support::read_file;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

inline const fs::path source_directory = RINGFENCE_SOURCE_DIR;

/// Returns the first fenced block in `language` of `page`, a path relative to the repository.
inline std::string read_code_block(const std::string& page, const std::string& language) {
  const std::string text = support::read_file(source_directory / page);
  const std::size_t start = text.find('\n', text.find("```" + language + "\n")) + 1;
  return text.substr(start, text.find("```", start) - start);
}

/// Converts the transcript `bytes`, in either encoding, to `encoding`. Errors call it `name`.
inline std::string convert_encoding(const std::string& bytes, transcript::Encoding encoding,
                                    const std::string& name = "input") {
  std::istringstream in(bytes);
  std::ostringstream out;
  copy_records(*transcript::make_reader(in, name), *make_writer(out, encoding));
  return out.str();
}

/// Fails the test if `text` does not contain `old_part`.
inline std::string replace_first(std::string text, std::string_view old_part, std::string_view new_part) {
  const std::size_t offset = text.find(old_part);
  EXPECT_NE(offset, std::string::npos) << old_part;
  return text.replace(std::min(offset, text.size()), old_part.size(), new_part);
}

/// Runs a test with an empty temporary directory as the working directory.
class TempDirectoryTest : public testing::Test {
 protected:
  TempDirectoryTest() {
    fs::create_directories(directory_);
    fs::current_path(directory_);
  }

  ~TempDirectoryTest() override {
    std::error_code ignored;
    fs::current_path(previous_directory_, ignored);
    fs::remove_all(directory_, ignored);
  }

  /// Writes `content` to the file `name`, and returns `name`.
  static std::string write_input(const std::string& name, std::string_view content) {
    std::ofstream(name, std::ios::binary) << content;
    return name;
  }

  static std::size_t count_files() {
    return static_cast<std::size_t>(std::distance(fs::directory_iterator("."), {}));
  }

 private:
  fs::path previous_directory_ = fs::current_path();
  fs::path directory_ = fs::temp_directory_path() / ("ringfence-test-" + std::to_string(::getpid()));
};

}  // namespace ringfence::test
