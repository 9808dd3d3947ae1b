# A user's project. It fetches vrsref from VRSREF_URL if that is set, and else finds an install.
cmake_minimum_required(VERSION 3.22)
project(consumer C)

if(VRSREF_URL)
  include(FetchContent)
  FetchContent_Declare(vrsref GIT_REPOSITORY ${VRSREF_URL} GIT_TAG main)
  FetchContent_MakeAvailable(vrsref)
else()
  find_package(vrsref 1 REQUIRED)
endif()

set(examples ${CMAKE_CURRENT_SOURCE_DIR}/../../../examples)
add_executable(render ${examples}/library/render.c)
target_link_libraries(render PRIVATE vrsref::vrsref vrsref::driver)
add_custom_target(goldens ALL
                  COMMAND render ${examples}/triangle coarse.png
                  COMMAND vrsref::cli render ${examples}/triangle --force-rate 1x1 -o fine.png VERBATIM)

enable_testing()
vrsref_add_test(NAME golden SCENE ../../../examples/triangle GOLDEN ${CMAKE_CURRENT_BINARY_DIR}/coarse.png)
vrsref_add_test(NAME wrong-golden SCENE ${examples}/triangle GOLDEN ${CMAKE_CURRENT_BINARY_DIR}/fine.png)
set_tests_properties(wrong-golden PROPERTIES WILL_FAIL ON)
vrsref_add_test(NAME program COMMAND vrsref::cli run -- $<TARGET_FILE:vrsref::cli> render ${examples}/triangle
                                     --device gpu -o program.png)
