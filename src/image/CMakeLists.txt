vrs_add_module(image
  SOURCES blit.c bptc.c clear.c copy.c format.c image.c region.c resolve.c s3tc.c support.c texture.c
  USES vrs_simd OpenMP::OpenMP_C)
