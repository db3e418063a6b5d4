# find_package(ringfence) gives ringfence::ringfence. The COMPONENTS `recorder` and `testing` add
# ringfence::recorder and ringfence::testing, and only they look for the harness's dependencies.

include(CMakeFindDependencyMacro)

macro(ringfence_find_module target module)
  pkg_check_modules(${target} QUIET IMPORTED_TARGET ${module})
  if(NOT TARGET PkgConfig::${target})
    set(ringfence_FOUND FALSE)
    set(ringfence_NOT_FOUND_MESSAGE "It needs ${module}, which pkg-config cannot find.")
    return()
  endif()
endmacro()

find_dependency(PkgConfig)
find_dependency(tl-expected)
ringfence_find_module(highway libhwy)
ringfence_find_module(sleef sleef)
include(${CMAKE_CURRENT_LIST_DIR}/ringfence-library.cmake)

foreach(ringfence_part IN LISTS ringfence_FIND_COMPONENTS)
  if(NOT ringfence_part MATCHES "^(recorder|testing)$"
      OR NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/ringfence-${ringfence_part}.cmake)
    if(ringfence_FIND_REQUIRED_${ringfence_part})
      set(ringfence_FOUND FALSE)
      set(ringfence_NOT_FOUND_MESSAGE
        "No component ${ringfence_part} is installed. `recorder` and `testing` come with the harness.")
      return()
    endif()
    continue()
  endif()
  find_dependency(fmt)
  find_dependency(simdjson)
  ringfence_find_module(xxhash libxxhash)
  ringfence_find_module(zstd libzstd)
  include(${CMAKE_CURRENT_LIST_DIR}/ringfence-recorder.cmake)
  if(ringfence_part STREQUAL "testing")
    find_dependency(pugixml)
    include(${CMAKE_CURRENT_LIST_DIR}/ringfence-testing.cmake)
  endif()
  set(ringfence_${ringfence_part}_FOUND TRUE)
endforeach()
