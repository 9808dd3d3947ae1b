vrs_add_module(image
  SOURCES astc.c astc_sequence.c blit.c bptc.c clear.c copy.c etc2.c format.c image.c region.c resolve.c s3tc.c
          support.c texture.c ycbcr.c
          bounds/bytes.c bounds/compressed.c bounds/cube.c bounds/depths.c bounds/fetch.c bounds/level.c bounds/lod.c
          bounds/lookup.c bounds/precision.c bounds/results.c bounds/sample.c bounds/texels.c
  USES vrs_base vrs_simd OpenMP::OpenMP_C Threads::Threads m)
