# A standalone game project. This directory can be copied anywhere.
cmake_minimum_required(VERSION 3.25)
project(game_server CXX)

set(RINGFENCE_URL "" CACHE STRING "A git URL to build Ringfence from, instead of the installed package")
if(RINGFENCE_URL)
  include(FetchContent)
  set(RINGFENCE_RECORDER ON CACHE BOOL "")
  FetchContent_Declare(ringfence GIT_REPOSITORY ${RINGFENCE_URL} GIT_TAG HEAD)
  FetchContent_MakeAvailable(ringfence)
else()
  find_package(ringfence 0.2 REQUIRED COMPONENTS recorder testing)
endif()

add_executable(server server.cpp)
target_link_libraries(server PRIVATE ringfence::recorder)

find_package(GTest)
if(GTest_FOUND AND TARGET ringfence::testing)
  add_executable(trace_test trace_test.cpp)
  target_link_libraries(trace_test PRIVATE ringfence::testing GTest::gtest_main)
endif()
