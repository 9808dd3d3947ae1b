cmake_minimum_required(VERSION 3.22)
project(vrsref VERSION 1.1.0 DESCRIPTION "The reference for Vulkan variable-rate shading" LANGUAGES C)

option(VRSREF_WERROR "Treat compiler warnings as errors" OFF)
option(VRSREF_ASSERTIONS "Check invariants at run time" ${VRSREF_WERROR})
option(VRSREF_TESTS "Build the tests, where Check is installed" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

include(cmake/Conventions.cmake)
include(cmake/Dependencies.cmake)
include(cmake/package/vrsref-add-test.cmake)

# In dependency order: a folder may use only those before it.
foreach(folder src/base simd src/rate src/profile src/image src/shader src/pipeline src/raster src/window src/driver
               src/schema src/readback src/scene src/player src/measure src/contents src/layer src/capture src/offscreen
               src/report src/diff src/debug src/shrink src/compare src/changes src/tune src tools)
  add_subdirectory(${folder})
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(examples)
  add_subdirectory(bench)
  include(cmake/Install.cmake)
endif()

if(VRSREF_TESTS AND CHECK_FOUND)
  enable_testing()
  add_subdirectory(tests)
endif()
