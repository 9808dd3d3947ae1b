find_program(GLSLANG_VALIDATOR NAMES glslangValidator glslang REQUIRED)

# The shaders are compiled here, so that a cold start times the driver and not the GLSL compiler.
file(GLOB stages CONFIGURE_DEPENDS shaders/*.vert shaders/*.frag)
file(GLOB includes CONFIGURE_DEPENDS shaders/*.glsl)
foreach(stage ${stages})
  get_filename_component(name ${stage} NAME)
  add_custom_command(OUTPUT ${name}.spv COMMAND ${GLSLANG_VALIDATOR} --quiet -V ${stage} -o ${name}.spv
                     DEPENDS ${stage} ${includes} VERBATIM)
  list(APPEND modules ${name}.spv)
endforeach()

add_executable(bench_play play.c ${modules})
target_link_libraries(bench_play PRIVATE vrsref)

add_executable(bench_judge judge.c)
target_link_libraries(bench_judge PRIVATE vrsref)
