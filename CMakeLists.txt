cmake_minimum_required(VERSION 3.25)
project(ringfence VERSION 0.2.0 LANGUAGES CXX
  DESCRIPTION "Hazards and zones for game servers, with a harness that replays and fuzzes them")

option(RINGFENCE_HARNESS "Build the harness and the ringfence command" ${PROJECT_IS_TOP_LEVEL})
option(RINGFENCE_RECORDER "Without the harness, still build ringfence::recorder" OFF)
option(RINGFENCE_TESTS "Build the tests and examples" OFF)
option(RINGFENCE_FUZZERS "With the tests, build the libFuzzer targets too (clang only)" OFF)
option(RINGFENCE_PRECOMPILED_HEADERS "Precompile the third-party headers, for a build that is not a unity build" OFF)
option(RINGFENCE_STRICT "Turn strict warnings on, as errors" OFF)

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Results must be bit-identical on every machine, whatever flags the enclosing project uses.
add_compile_options(-fno-fast-math -ffp-contract=off -fno-math-errno)

if(NOT PROJECT_IS_TOP_LEVEL)
  # Unoptimised code calls inline functions such as std::isfinite, and the linker may choose the game's
  # -ffast-math copy of one. The game's warning flags do not apply to these sources.
  add_compile_options(-O2 -w)
  set_property(DIRECTORY PROPERTY SYSTEM TRUE)
  # A game never edits these sources, and one unit for each layer compiles several times faster.
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CXX_FLAGS MATCHES "-O")
  set(CMAKE_BUILD_TYPE Release)
endif()

if(RINGFENCE_STRICT)
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wold-style-cast
    -Wnon-virtual-dtor -Woverloaded-virtual -Wdouble-promotion -Wimplicit-fallthrough -Werror)
endif()

# Makes `target` use the precompiled header of `group`. The group's first target builds it from the headers in ARGN.
function(use_precompiled_header target group)
  if(NOT RINGFENCE_PRECOMPILED_HEADERS)
    return()
  endif()
  get_property(owner GLOBAL PROPERTY ringfence_pch_${group})
  if(owner)
    target_precompile_headers(${target} REUSE_FROM ${owner})
  else()
    target_precompile_headers(${target} PRIVATE <algorithm> <chrono> <filesystem> <fstream> <functional> <map> <set>
      <variant> ${ARGN})
    set_property(GLOBAL PROPERTY ringfence_pch_${group} ${target})
  endif()
endfunction()

find_package(PkgConfig REQUIRED)
if(RINGFENCE_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)

  # Registers the whole executable as one CTest test, so that tests discovered at startup are never stale.
  function(add_gtest name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE GTest::gmock GTest::gtest_main)
    target_compile_definitions(${name} PRIVATE RINGFENCE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    use_precompiled_header(${name} tests <gmock/gmock.h>)
    add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
  endfunction()
endif()

add_subdirectory(lib)
if(RINGFENCE_HARNESS OR RINGFENCE_RECORDER)
  add_subdirectory(harness)
endif()
if(RINGFENCE_HARNESS AND RINGFENCE_TESTS)
  add_subdirectory(properties)
  add_subdirectory(fuzz)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(ci/packaging/install.cmake)
endif()
