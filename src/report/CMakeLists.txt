# The HTML reports' style sheet and script become C strings.
set(assets "")
foreach(type css js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report.${type})
  file(READ report.${type} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${hex})
  string(APPEND assets "static const char report_${type}[] = {${bytes}0};\n")
endforeach()
file(CONFIGURE OUTPUT generated/report.assets.h CONTENT "${assets}")

vrs_add_module(report SOURCES html.c junit.c markup.c USES vrs_png PkgConfig::CRYPTO)
target_include_directories(vrs_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
