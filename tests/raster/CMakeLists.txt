vrs_add_test(raster
  SOURCES assembly.c bounded.c bounds_geometry.c bounds_output.c bounds_random.c
          canvas.c coverage.c density.c equivalence.c limits.c main.c model.c operations.c random_pass.c
          rates.c recordings.c shaders.c tessellator.c tile_memory.c
  USES vrs_test_glsl vrs_raster vrs_profile PkgConfig::XXHASH)
# Some tests start more threads than there are cores, where spinning only takes the others' time.
set_tests_properties(raster PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
