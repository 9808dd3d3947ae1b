find_path(SPIRV_INCLUDE_DIR spirv/unified1/spirv.h REQUIRED)

# Error messages name what is unsupported, in the words of the installed header.
set(pattern "^ *Spv(Op|Capability|BuiltIn|ExecutionMode|StorageClass|GroupOperation)([A-Za-z0-9_]+) = ([0-9]+),")
file(STRINGS ${SPIRV_INCLUDE_DIR}/spirv/unified1/spirv.h names REGEX ${pattern})
list(TRANSFORM names REPLACE ${pattern} "\" \\1\\3=\\2\"")
set(pattern "^ *(GLSLstd450)([A-Za-z0-9]+) = ([0-9]+),.*")
file(STRINGS ${SPIRV_INCLUDE_DIR}/spirv/unified1/GLSL.std.450.h functions REGEX ${pattern})
list(TRANSFORM functions REPLACE ${pattern} "\" \\1\\3=\\2\"")
list(APPEND names ${functions})
list(JOIN names "\n" names)
file(CONFIGURE OUTPUT generated/spirv_names.inc CONTENT "${names}\n")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
vrs_add_module(shader SOURCES ${sources} USES vrs_base vrs_image vrs_simd)
target_include_directories(vrs_shader PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_include_directories(vrs_shader SYSTEM PRIVATE ${SPIRV_INCLUDE_DIR})
