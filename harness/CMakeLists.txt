find_package(cereal REQUIRED)
find_package(fmt REQUIRED)
find_package(simdjson REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

# A layer is a directory, included as "layer/file.hpp". It can include only the layers that it links, since each
# has its own include directory, which contains nothing but a symbolic link to it.
function(add_layer name)
  set(include_dir ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${include_dir})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${include_dir}/${name} SYMBOLIC)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(ringfence_${name} STATIC ${sources})
  target_include_directories(ringfence_${name} PUBLIC $<BUILD_INTERFACE:${include_dir}>
    PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
  # Position-independent like lib/, since a game may link most layers into a plugin or a shared test library.
  set_target_properties(ringfence_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  target_compile_options(ringfence_${name} PRIVATE -fno-semantic-interposition)
  target_compile_definitions(ringfence_${name} PRIVATE RINGFENCE_RELEASE="${PROJECT_VERSION}")
  target_link_libraries(ringfence_${name} ${ARGN})
  if(name STREQUAL "cli")
    use_precompiled_header(ringfence_cli cli <fmt/format.h> <CLI/CLI.hpp>)
  else()
    use_precompiled_header(ringfence_${name} layers <fmt/format.h>)
  endif()
endfunction()

# A layer that games link. They see only its headers in include/.
function(add_public_layer name)
  add_layer(${name} PUBLIC ringfence PRIVATE ${ARGN})
  add_library(ringfence::${name} ALIAS ringfence_${name})
  target_include_directories(ringfence_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
endfunction()

add_layer(support PUBLIC fmt::fmt PRIVATE simdjson::simdjson)
add_layer(transcript PUBLIC ringfence_support
  PRIVATE $<BUILD_INTERFACE:cereal::cereal> simdjson::simdjson PkgConfig::xxhash PkgConfig::zstd)
# Its own unit, because it takes as long to compile as the rest of its layer, and the fuzzers reuse it.
set_source_files_properties(transcript/out_of_line_variant.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_layer(world PUBLIC ringfence ringfence_transcript)
add_public_layer(recorder ringfence_world)
if(NOT RINGFENCE_HARNESS)
  return()
endif()

find_package(CLI11 REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(lua REQUIRED IMPORTED_TARGET lua5.4-c++)

add_layer(model PUBLIC ringfence_transcript PRIVATE PkgConfig::sleef)
add_layer(check PUBLIC ringfence_model ringfence_world PRIVATE PkgConfig::xxhash)
add_layer(targets PUBLIC ringfence_check)
add_layer(generate PUBLIC ringfence_check PRIVATE PkgConfig::sleef)
add_layer(search PUBLIC ringfence_generate)
add_layer(report PUBLIC ringfence_check PRIVATE pugixml::pugixml)
add_layer(conformance PUBLIC ringfence_report ringfence_search ringfence_targets PRIVATE PkgConfig::xxhash)
add_layer(hosts PRIVATE ringfence_world PkgConfig::lua Threads::Threads)
add_layer(lint PUBLIC ringfence_hosts ringfence_world PRIVATE PkgConfig::sleef)
add_layer(view PUBLIC ringfence_report ringfence_targets)
add_public_layer(testing ringfence_report ringfence_targets)
add_layer(cli PUBLIC ringfence_conformance ringfence_lint ringfence_view PRIVATE CLI11::CLI11)

# In the sanitizer build, optimisation is most of the compile time, and no fuzzer runs these layers.
if(RINGFENCE_FUZZERS)
  foreach(layer cli conformance hosts lint report view)
    target_compile_options(ringfence_${layer} PRIVATE -O0)
  endforeach()
endif()

# Makes `output` a C++ string literal that holds a text file, for any layer to include.
function(embed_text input output)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${input})
  file(READ ${input} text)
  file(CONFIGURE OUTPUT embedded/${output} CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
endfunction()

embed_text(${PROJECT_SOURCE_DIR}/docs/rules.md rules_md.inc)

# The same for the files in `directory` that match, as a list of {name, text}.
function(embed_files target directory output)
  list(TRANSFORM ARGN PREPEND ${directory}/)
  file(GLOB names CONFIGURE_DEPENDS RELATIVE ${directory} ${ARGN})
  foreach(name IN LISTS names)
    embed_text(${directory}/${name} ${name}.inc)
    string(APPEND entries "{\"${name}\",\n#include \"${name}.inc\"\n},\n")
  endforeach()
  file(CONFIGURE OUTPUT embedded/${output} CONTENT "@entries@" @ONLY)
  target_compile_options(${target} PRIVATE -Wno-overlength-strings)
endfunction()

embed_files(ringfence_hosts ${CMAKE_CURRENT_SOURCE_DIR}/hosts host_scripts.inc */*.lua */*.luau */*.mjs)
embed_files(ringfence_conformance ${PROJECT_SOURCE_DIR}/corpus/rules suite.inc *.jsonl)
embed_files(ringfence_view ${CMAKE_CURRENT_SOURCE_DIR}/view/page view_page.inc *.html *.css *.mjs)

add_executable(ringfence_command cli/main.cpp)
set_target_properties(ringfence_command PROPERTIES OUTPUT_NAME ringfence)
target_link_libraries(ringfence_command PRIVATE ringfence_cli)

if(RINGFENCE_TESTS)
  add_subdirectory(tests)

  add_executable(match benchmarks/match.cpp)
  target_link_libraries(match PRIVATE ringfence_recorder ringfence_world)

  # ci/test-package builds these as a game would. Here they meet our warnings.
  add_executable(game_server examples/game_server/server.cpp)
  target_link_libraries(game_server PRIVATE ringfence_recorder)
  add_executable(game_trace_test examples/game_server/trace_test.cpp)
  target_link_libraries(game_trace_test PRIVATE ringfence_testing GTest::gtest_main)
endif()
