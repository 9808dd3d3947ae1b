# libFuzzer targets, built only by name and only with clang. docs/testing.md has the commands.
function(vrs_add_fuzzer name)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}.c)
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

vrs_add_fuzzer(profile vrs_profile)
vrs_add_fuzzer(scene vrs_player vrs_driver)
vrs_add_fuzzer(spirv vrs_shader)
