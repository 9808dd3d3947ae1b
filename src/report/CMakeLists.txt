# The HTML reports' style sheet and scripts become C strings.
set(assets "")
foreach(file report.css report.js values.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} hex HEX)
  string(MAKE_C_IDENTIFIER ${file} name)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${hex})
  string(APPEND assets "static const char ${name}[] = {${bytes}0};\n")
endforeach()
file(CONFIGURE OUTPUT generated/report.assets.h CONTENT "${assets}")

vrs_add_module(report SOURCES html.c junit.c markup.c USES vrs_png PkgConfig::CRYPTO PkgConfig::ZLIB)
target_include_directories(vrs_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
