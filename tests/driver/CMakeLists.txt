add_library(vrs_test_gpu OBJECT gpu.c)
target_include_directories(vrs_test_gpu PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(vrs_test_gpu PUBLIC vrs_test_glsl Vulkan::Headers Threads::Threads ${CMAKE_DL_LIBS})

add_library(vrs_test_scenarios STATIC density.c descriptor_buffers.c descriptors.c draws.c libraries.c passes.c present.c
                                      queries.c stages.c sync.c)
target_link_libraries(vrs_test_scenarios PUBLIC vrs_test_gpu)

vrs_add_test(driver SOURCES scenarios.c USES vrs_test_scenarios vrs_test_gpu vrsref_driver)
vrs_add_validated_test(driver)
vrs_add_test(driver_refusals SOURCES refusals.c USES vrs_test_gpu vrsref_driver)
vrs_add_test(driver_compiling SOURCES compiling.c USES vrs_test_gpu vrsref_driver)
vrs_add_test(driver_guest SOURCES guest.c USES vrs_test_gpu vrs_profile vrsref_driver)

add_library(vrs_test_failing_driver SHARED failing_allocator.c $<TARGET_OBJECTS:vrs_driver>)
target_link_libraries(vrs_test_failing_driver PRIVATE vrs_driver)
set_target_properties(vrs_test_failing_driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
foreach(function malloc calloc realloc aligned_alloc strdup free mmap munmap pthread_create)
  target_link_options(vrs_test_failing_driver PRIVATE LINKER:--wrap=${function})
endforeach()
vrs_add_test(driver_faults SOURCES faults.c USES vrs_test_scenarios vrs_test_gpu vrs_test_failing_driver)

vrs_add_test(driver_programs SOURCES programs.c USES vrs_png)
vrs_add_test(driver_support_page SOURCES support_page.c USES vrs_test_gpu vrs_profile vrsref_driver)
vrs_add_test(driver_without SOURCES without.c USES vrs_test_gpu vrsref_driver)
vrs_add_test(driver_maintenance5 SOURCES maintenance5.c ../support/scene.c
             USES vrs_test_gpu vrs_base vrsref vrsref_driver)
vrs_add_validated_test(driver_maintenance5)
