foreach(name playing rules render paint)
  vrs_add_test(player_${name} SOURCES ${name}.c ../support/scene.c USES vrsref vrs_png)
endforeach()
add_dependencies(test_player_render vrsref_cli)
add_dependencies(test_player_paint vrsref_cli vrsref_driver)

vrs_add_test(player_adapt SOURCES adapt.c ../support/scene.c USES vrs_player vrs_driver)

vrs_add_test(player_faults SOURCES faults.c ../driver/failing_allocator.c ../support/scene.c USES vrs_player vrs_driver)
# The cache goes on without an error where an allocation fails.
set_tests_properties(player_faults PROPERTIES ENVIRONMENT VRSREF_SHADER_CACHE=)
foreach(function malloc calloc realloc aligned_alloc strdup free mmap munmap pthread_create)
  target_link_options(test_player_faults PRIVATE LINKER:--wrap=${function})
endforeach()
