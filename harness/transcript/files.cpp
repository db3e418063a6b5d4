#include "transcript/files.hpp"

#include <set>

#include "support/errors.hpp"
#include "support/files.hpp"

namespace ringfence::transcript {

namespace fs = std::filesystem;

namespace {

bool has_transcript_extension(const fs::path& path) {
  return path.extension() == ".jsonl" || path.extension() == ".trace";
}

/// Follows symlinks, but visits no directory twice.
void collect_transcripts(const fs::path& directory, std::set<fs::path>& visited,
                         std::vector<fs::path>& transcripts) {
  if (!visited.insert(fs::canonical(directory)).second) return;
  for (const auto& entry : std::set<fs::directory_entry>(fs::directory_iterator(directory), {})) {
    std::error_code ignored;
    if (entry.is_directory(ignored)) {
      collect_transcripts(entry.path(), visited, transcripts);
    } else if (has_transcript_extension(entry.path())) {
      transcripts.push_back(entry.path());
    }
  }
}

}  // namespace

InputFile::InputFile(const fs::path& path)
    : input_(path), source_(make_reader(input_.stream(), support::get_input_name(path))) {}

Encoding get_encoding(const fs::path& path) {
  if (!has_transcript_extension(path))
    throw support::FatalError(path.string(),
                              "the extension must be .jsonl or .trace, which selects the encoding");
  return path.extension() == ".trace" ? Encoding::trace : Encoding::jsonl;
}

std::vector<fs::path> find_transcripts(const std::vector<fs::path>& paths) {
  std::vector<fs::path> transcripts;
  for (const fs::path& path : paths) {
    std::error_code ignored;
    if (!fs::is_directory(path, ignored)) {
      transcripts.push_back(path);
      continue;
    }
    const std::size_t previous_count = transcripts.size();
    std::set<fs::path> visited;
    collect_transcripts(path, visited, transcripts);
    if (transcripts.size() == previous_count)
      throw support::FatalError(path.string(), "the directory contains no .jsonl or .trace file");
  }
  return transcripts;
}

}  // namespace ringfence::transcript
