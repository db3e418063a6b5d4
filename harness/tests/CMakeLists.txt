# tests/LAYER/ holds the tests of harness/LAYER/, and becomes the executable LAYER_test.
# tests/corpus/ has no layer. It holds the slow tests: the whole corpus, and long searches.
file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM test_sources REPLACE "/.*" "" OUTPUT_VARIABLE layers)
list(REMOVE_DUPLICATES layers)
foreach(layer IN LISTS layers)
  file(GLOB sources ${layer}/*.cpp)
  add_gtest(${layer}_test ${sources})
  # The code under test is optimised. Optimising the tests too would double their compile time.
  target_compile_options(${layer}_test PRIVATE -O0)
  target_include_directories(${layer}_test PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${layer}_test PRIVATE ringfence_transcript $<TARGET_NAME_IF_EXISTS:ringfence_${layer}>)
endforeach()

target_link_libraries(transcript_test PRIVATE PkgConfig::xxhash PkgConfig::zstd)

target_link_libraries(recorder_test PRIVATE ringfence_world)

foreach(layer check report search)
  target_link_libraries(${layer}_test PRIVATE ringfence_targets)
endforeach()

target_link_libraries(view_test PRIVATE ringfence_generate)

target_link_libraries(testing_test PRIVATE ringfence_recorder)

target_link_libraries(corpus_test PRIVATE ringfence_conformance)
# The longest by far, so it starts first.
set_tests_properties(corpus_test PROPERTIES COST 1000)

# `ringfence serve` without the command's other layers, so that these tests do not have to build them.
add_executable(test_subject test_subject.cpp)
target_link_libraries(test_subject PRIVATE ringfence_hosts ringfence_targets)
foreach(layer conformance corpus targets)
  target_compile_definitions(${layer}_test PRIVATE RINGFENCE_SERVE="$<TARGET_FILE:test_subject>")
  add_dependencies(${layer}_test test_subject)
endforeach()

target_link_libraries(cli_test PRIVATE ringfence_recorder)
target_compile_definitions(cli_test PRIVATE RINGFENCE_COMMAND="$<TARGET_FILE:ringfence_command>"
  RINGFENCE_SERVE="$<TARGET_FILE:ringfence_command> serve")
add_dependencies(cli_test ringfence_command)
