find_package(tl-expected REQUIRED)
pkg_check_modules(sleef REQUIRED IMPORTED_TARGET GLOBAL sleef)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET GLOBAL libhwy)
find_path(FP16_INCLUDE_DIR fp16.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(ringfence STATIC ${sources})
add_library(ringfence::ringfence ALIAS ringfence)
# Never a unity build, so that a planted bug can replace a single object file.
set_target_properties(ringfence PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
# Without this, position-independent code cannot inline calls to its exported functions.
target_compile_options(ringfence PRIVATE -fno-semantic-interposition)
target_compile_features(ringfence PUBLIC cxx_std_20)
target_include_directories(ringfence PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE src)
target_include_directories(ringfence SYSTEM PRIVATE ${FP16_INCLUDE_DIR})
target_link_libraries(ringfence PUBLIC tl::expected PRIVATE PkgConfig::highway PkgConfig::sleef)

if(NOT RINGFENCE_TESTS)
  return()
endif()

# The public API, in cases that a scenario in corpus/ cannot express.
add_gtest(lib_test
  tests/error_test.cpp
  tests/scoped_fp_mode_test.cpp
  tests/effects/effects_test.cpp
  tests/hazards/client_test.cpp
  tests/hazards/hazards_test.cpp
  tests/hazards/sweep_test.cpp
  tests/hazards/wire_test.cpp
  tests/kernel/bus_test.cpp
  tests/kernel/kernel_test.cpp
  tests/kernel/roster_test.cpp
  tests/kernel/scheduler_test.cpp
  tests/zones/bounds_test.cpp
  tests/zones/player_queries_test.cpp
  tests/zones/service_test.cpp)
target_include_directories(lib_test PRIVATE tests)
target_link_libraries(lib_test PRIVATE ringfence)

# The spatial indexes and fast paths, compared with reference implementations. It must detect every bug in
# fuzz/planted/indexes.toml.
add_gtest(index_test
  tests/hazards/band_test.cpp
  tests/spatial/broad_phase_test.cpp
  tests/zones/prism_test.cpp
  tests/zones/zone_test.cpp)
target_include_directories(index_test PRIVATE src tests)
target_link_libraries(index_test PRIVATE ringfence PkgConfig::highway)

add_gtest(allocation_test tests/allocation_test.cpp)
target_link_libraries(allocation_test PRIVATE ringfence)

# The standard output of each example must equal the .txt file with the same name.
foreach(example poison_pool fire_ring shop)
  add_executable(${example} examples/${example}.cpp)
  target_link_libraries(${example} PRIVATE ringfence)
  add_test(NAME example_${example} COMMAND bash -o pipefail -c "\"$0\" | diff \"$1\" -"
    $<TARGET_FILE:${example}> ${CMAKE_CURRENT_SOURCE_DIR}/examples/${example}.txt)
endforeach()

find_package(benchmark REQUIRED)
find_package(fmt REQUIRED)
find_package(simdjson REQUIRED)
pkg_check_modules(peers REQUIRED IMPORTED_TARGET geos lua5.4-c++)
file(GLOB benchmarks CONFIGURE_DEPENDS benchmarks/*.cpp)
# Only ci/bench builds it. ci/lint checks its sources.
add_executable(library_benchmark EXCLUDE_FROM_ALL ${benchmarks})
target_compile_definitions(library_benchmark PRIVATE RINGFENCE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(library_benchmark PRIVATE ringfence benchmark::benchmark fmt::fmt simdjson::simdjson PkgConfig::peers)
