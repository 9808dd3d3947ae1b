# The HTML report's style sheet and script become C strings.
set(assets "")
foreach(type css js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report.${type})
  file(READ report.${type} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${hex})
  string(APPEND assets "static const char report_${type}[] = {${bytes}0};\n")
endforeach()
file(CONFIGURE OUTPUT generated/report.assets.h CONTENT "${assets}")

vrs_add_module(diff SOURCES alternatives.c blocks.c bounds.c causes.c comparison.c decisions.c deviations.c diff.c
                            faults.c freedoms.c gaps.c judge.c measured.c measured_causes.c neighbours.c origins.c plane.c
                            ranks.c regions.c report.c report_html.c report_json.c report_junit.c report_text.c revealing.c store_log.c
                            store_part.c stores.c structure.c survey.c tilers.c verdict.c
                    USES vrs_measure vrs_player vrs_image vrs_shader vrs_png PkgConfig::CRYPTO m)
target_include_directories(vrs_diff PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
