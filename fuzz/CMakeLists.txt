set(CMAKE_UNITY_BUILD OFF)

add_library(fuzz_targets STATIC targets.cpp from_bytes.cpp)
target_link_libraries(fuzz_targets PUBLIC ringfence_report ringfence_search ringfence_targets)

add_gtest(fuzz_seeds_test seeds_test.cpp)
target_link_libraries(fuzz_seeds_test PRIVATE fuzz_targets)

add_executable(fuzz_explain minimize.cpp)
target_link_libraries(fuzz_explain PRIVATE fuzz_targets)

add_test(NAME planted_bugs_apply COMMAND python3 -B ${PROJECT_SOURCE_DIR}/ci/planted.py --check)

# ci/nightly runs the command of the release preset, so that is the build that tests it.
if(PROJECT_BINARY_DIR STREQUAL "${PROJECT_SOURCE_DIR}/build/release")
  add_test(NAME nightly_runner COMMAND python3 -B -m unittest discover -s nightly_runner/tests -t .
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/ci)
endif()

if(NOT RINGFENCE_FUZZERS)
  return()
endif()

# Instrument only the code under test. Coverage of the checkers and the generator would dominate the feedback.
foreach(layer ringfence ringfence_world)
  # Their branches compare doubles, which trace-cmp does not instrument.
  target_compile_options(${layer} PRIVATE -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
endforeach()

# The readers are instrumented only in their own two targets, which link this copy of them first.
get_target_property(reader_sources ringfence_transcript SOURCES)
list(FILTER reader_sources EXCLUDE REGEX out_of_line_variant)
add_library(instrumented_readers OBJECT ${reader_sources})
set_target_properties(instrumented_readers PROPERTIES UNITY_BUILD ON EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(instrumented_readers PRIVATE -fsanitize=fuzzer-no-link)
target_compile_definitions(instrumented_readers PRIVATE $<TARGET_PROPERTY:ringfence_transcript,COMPILE_DEFINITIONS>)
target_link_libraries(instrumented_readers PRIVATE ringfence_transcript)

foreach(target scenario geometry wire jsonl trace)
  add_executable(fuzz_${target} entry.cpp $<$<STREQUAL:${target},scenario>:mutator.cpp>)
  target_compile_definitions(fuzz_${target} PRIVATE RINGFENCE_FUZZ_TARGET=run_${target})
  target_link_libraries(fuzz_${target} PRIVATE fuzz_targets)
  target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
  add_test(NAME fuzz_${target} COMMAND fuzz_${target} -seed=1 -runs=2000)
endforeach()
target_link_libraries(fuzz_jsonl PRIVATE instrumented_readers)
target_link_libraries(fuzz_trace PRIVATE instrumented_readers)
