vrs_add_module(simd SOURCES block_cache.c isa.c shader_evaluate.c USES Threads::Threads m)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(isas SCALAR NEON)
else()
  set(isas SCALAR AVX2 AVX512)
endif()
set(flags_SCALAR -fno-tree-vectorize)
set(flags_AVX2 -mavx2 -mfma -mf16c -mbmi -mbmi2 -mpopcnt)
set(flags_AVX512 ${flags_AVX2} -mavx512f -mavx512bw -mavx512dq -mavx512vl)

# Every *_kernels.c is compiled once per instruction set.
file(GLOB kernels CONFIGURE_DEPENDS *_kernels.c)
if(kernels)
  foreach(isa ${isas})
    add_library(vrs_simd_${isa} OBJECT ${kernels})
    target_include_directories(vrs_simd_${isa} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
    target_compile_definitions(vrs_simd_${isa} PRIVATE VRS_COMPILE_${isa})
    # Line tables alone: tracking the variables of inlined vector code doubles the compile time.
    target_compile_options(vrs_simd_${isa} PRIVATE ${flags_${isa}} -g1 -Wno-psabi)
    target_sources(vrs_simd PRIVATE $<TARGET_OBJECTS:vrs_simd_${isa}>)
  endforeach()
endif()
# Zen predicts an indirect jump from the low bits of the last few targets, so aligned handlers all look alike to it.
set_source_files_properties(shader_kernels.c PROPERTIES COMPILE_OPTIONS -falign-functions=1)
