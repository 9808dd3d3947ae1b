vrs_add_module(raster
  SOURCES subpass/maps.c subpass/pool.c subpass/sizes.c subpass/subpass.c
          tessellator/tessellator.c
          plan/assembly.c plan/lines.c plan/linkage.c plan/pattern.c plan/plan.c plan/rates.c plan/target.c
          binning/bins.c
          geometry/clip.c geometry/geometry.c geometry/geometry_shader.c geometry/setup.c geometry/shapes.c
          geometry/feedback.c geometry/mesh.c geometry/patches.c geometry/vertices.c
          tile/attachments.c tile/tile.c
          shading/cells.c shading/colors.c shading/coverage_inputs.c shading/inputs.c shading/quads.c shading/queries.c
          shading/shade.c
          coverage/cells.c coverage/coverage.c coverage/lines.c coverage/ordered.c coverage/visibility.c
          observers/observers.c observers/records.c observers/statistics.c observers/trace_break.c
          observers/trace_record.c observers/trace_shader.c observers/tracer.c observers/warn_draw.c
          observers/warn_pass.c observers/warner.c
          variations/maps.c variations/stages.c variations/undefined.c variations/variations.c
          inspection/inspector.c bounds/inspect.c bounds/lines.c
          bounds/bounds.c bounds/colors.c bounds/fragments.c bounds/input_attachments.c bounds/inputs.c bounds/logic.c
          bounds/merge.c bounds/planes.c bounds/primitives.c bounds/resolve.c bounds/sample_tests.c bounds/sources.c
          bounds/records.c bounds/state.c bounds/tests.c bounds/vertices.c
          raster.c seeds.c team.c
  USES vrs_base vrs_image vrs_pipeline vrs_rate vrs_shader vrs_simd OpenMP::OpenMP_C)

# The gdb script reads this file's variables and types, whatever the build type.
set_source_files_properties(observers/trace_break.c PROPERTIES COMPILE_OPTIONS -g2)
