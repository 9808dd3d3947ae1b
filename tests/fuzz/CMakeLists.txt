# libFuzzer targets, built only by name. tools/fuzz.sh builds, seeds and runs them.
add_library(vrs_fuzz_mutators STATIC EXCLUDE_FROM_ALL mutate_json.c mutate_spirv.c mutate_zip.c)
target_link_libraries(vrs_fuzz_mutators PUBLIC vrs_scene vrs_shader)

# vrs_add_fuzzer(NAME SOURCES file... USES target... [WRAPS function...])
function(vrs_add_fuzzer name)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES;WRAPS" ${ARGN})
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${ARG_SOURCES})
  target_link_libraries(fuzz_${name} PRIVATE vrs_fuzz_mutators ${ARG_USES})
  list(TRANSFORM ARG_WRAPS PREPEND LINKER:--wrap=)
  target_link_options(fuzz_${name} PRIVATE ${ARG_WRAPS})
  if(CMAKE_C_COMPILER_ID STREQUAL Clang)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(fuzz_${name} PRIVATE blind.c)
  endif()
endfunction()

set(playing ration.c $<TARGET_OBJECTS:vrs_driver>)
set(rationed vrs_program_create vrs_program_run vrs_program_run_workgroup vrs_program_run_mesh_stage)
vrs_add_fuzzer(profile SOURCES profile.c USES vrs_profile)
vrs_add_fuzzer(spirv SOURCES spirv.c USES vrs_shader)
vrs_add_fuzzer(scene SOURCES scene.c ${playing} WRAPS ${rationed}
               USES vrs_debug vrs_contents vrs_shrink vrs_changes vrs_tune vrs_driver)
vrs_add_fuzzer(adapter SOURCES adapter.c ${playing} USES vrs_debug vrs_driver
               WRAPS ${rationed} vrs_profile_open vrs_debugger_open vrs_debugger_close)
