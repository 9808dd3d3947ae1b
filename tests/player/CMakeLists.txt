foreach(name playing rules render)
  vrs_add_test(player_${name} SOURCES ${name}.c ../support/scene.c USES vrsref vrs_png)
endforeach()
add_dependencies(test_player_render vrsref_cli)

vrs_add_test(player_faults SOURCES faults.c ../driver/failing_allocator.c ../support/scene.c USES vrs_player vrs_driver)
foreach(function malloc calloc realloc aligned_alloc strdup free mmap munmap pthread_create)
  target_link_options(test_player_faults PRIVATE LINKER:--wrap=${function})
endforeach()
