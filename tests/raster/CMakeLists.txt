add_library(vrs_test_canvas STATIC bounded.c canvas.c model.c random_pass.c shaders.c)
target_link_libraries(vrs_test_canvas PUBLIC vrs_test_glsl vrs_raster vrs_profile PkgConfig::XXHASH)

vrs_add_test(raster
  SOURCES assembly.c bounds_geometry.c bounds_output.c bounds_random.c
          coverage.c density.c limits.c main.c operations.c
          rates.c recordings.c tessellator.c tile_memory.c
  USES vrs_test_canvas)
vrs_add_test(raster_manners SOURCES manners.c USES vrs_test_canvas)
# Some tests start more threads than there are cores, where spinning only takes the others' time.
set_tests_properties(raster raster_manners PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
