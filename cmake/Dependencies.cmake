find_package(PkgConfig REQUIRED)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Vulkan 1.3.239 REQUIRED) # the loader, and all that the public headers need
include(${CMAKE_CURRENT_LIST_DIR}/VulkanHeaders.cmake)

pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(SPNG REQUIRED IMPORTED_TARGET spng)
pkg_check_modules(OPENEXR REQUIRED IMPORTED_TARGET OpenEXR>=3.1) # the first with a C library
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(CRYPTO REQUIRED IMPORTED_TARGET libcrypto) # for base64
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(CHECK IMPORTED_TARGET check)

# Encodes the machine code of shaders, which only x86-64 gets. It comes with no file for pkg-config.
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  find_path(VRSREF_ZYDIS_INCLUDE_DIR Zydis/Encoder.h REQUIRED)
  find_library(VRSREF_ZYDIS_LIBRARY Zydis REQUIRED)
  add_library(Zydis UNKNOWN IMPORTED)
  set_target_properties(Zydis PROPERTIES IMPORTED_LOCATION ${VRSREF_ZYDIS_LIBRARY}
                                         INTERFACE_INCLUDE_DIRECTORIES ${VRSREF_ZYDIS_INCLUDE_DIR})
endif()

# PkgConfig::SHADERC is the GLSL compiler and the SPIR-V validator. Debian 12's shared libshaderc lacks glslang's
# symbols and cannot be linked, so there the static libraries are used.
include(CheckLibraryExists)
pkg_check_modules(SHARED_SHADERC REQUIRED shaderc)
check_library_exists("${SHARED_SHADERC_LINK_LIBRARIES}" shaderc_compiler_initialize "" VRSREF_SHARED_SHADERC_LINKS)
if(VRSREF_SHARED_SHADERC_LINKS)
  pkg_check_modules(SHADERC REQUIRED IMPORTED_TARGET shaderc SPIRV-Tools)
else()
  pkg_check_modules(SHADERC REQUIRED IMPORTED_TARGET shaderc_combined spirv)
endif()
set_property(TARGET PkgConfig::SHADERC APPEND PROPERTY INTERFACE_LINK_LIBRARIES stdc++ m)
