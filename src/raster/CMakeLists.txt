vrs_add_module(raster
  SOURCES assembly.c attachments.c bins.c clip.c colors.c coverage.c density_scissor.c geometry.c geometry_shader.c inputs.c
          linkage.c observe.c pattern.c plan.c pool.c quads.c raster.c rates.c setup.c shade.c shapes.c
          sizes.c target.c team.c tile.c variations.c vertices.c
  USES vrs_base vrs_image vrs_rate vrs_shader vrs_simd OpenMP::OpenMP_C)
target_sources(vrs_raster PRIVATE trace.c trace_break.c trace_record.c trace_shader.c warn_draw.c warn_pass.c watch.c)
