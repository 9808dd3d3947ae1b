vrs_add_module(raster
  SOURCES assembly.c attachments.c bins.c cells.c clip.c colors.c coverage.c density_scissor.c geometry.c
          geometry_shader.c inputs.c linkage.c observe.c pattern.c plan.c pool.c quads.c raster.c rates.c setup.c shade.c
          shapes.c sizes.c target.c team.c tile.c trace.c trace_break.c trace_record.c trace_shader.c variations.c
          vertices.c warn_draw.c warn_pass.c watch.c
  USES vrs_base vrs_image vrs_pipeline vrs_rate vrs_shader vrs_simd OpenMP::OpenMP_C)

# The gdb script reads this file's variables and types, whatever the build type.
set_source_files_properties(trace_break.c PROPERTIES COMPILE_OPTIONS -g2)
