find_package(rapidcheck REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_gtest(properties_test ${sources})
target_include_directories(properties_test PRIVATE ${PROJECT_SOURCE_DIR}/lib/tests)
target_link_libraries(properties_test PRIVATE ringfence_recorder ringfence_report ringfence_search ringfence_targets
  rapidcheck rapidcheck_gtest)
