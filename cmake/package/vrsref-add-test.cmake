# vrsref_add_test(NAME name SCENE file [GOLDEN image.png] [OPTIONS option...])
# vrsref_add_test(NAME name COMMAND program [argument...] [CAPTURE_OPTIONS option...] [OPTIONS option...])
#
# Registers `vrsref diff` with CTest. It leaves its report in NAME.html in the current binary folder.
#   SCENE    a scene or a capture. Like GOLDEN, it may be relative to the current source folder.
#   GOLDEN   the picture that the reference must draw for the scene, byte for byte.
#   COMMAND  a program or an executable target. A second test, NAME.capture, records it first into NAME.vrs.
#   OPTIONS and CAPTURE_OPTIONS go to `vrsref diff` and `vrsref capture`.
function(vrsref_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 ARG "" "NAME;SCENE;GOLDEN" "COMMAND;CAPTURE_OPTIONS;OPTIONS")
  if(DEFINED ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "vrsref_add_test does not know these arguments: ${ARG_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT DEFINED ARG_NAME)
    message(FATAL_ERROR "vrsref_add_test needs a NAME")
  endif()
  if((DEFINED ARG_SCENE AND DEFINED ARG_COMMAND) OR NOT (DEFINED ARG_SCENE OR DEFINED ARG_COMMAND))
    message(FATAL_ERROR "vrsref_add_test(${ARG_NAME}) needs either a SCENE or a COMMAND")
  endif()

  string(REPLACE "/" "_" stem "${ARG_NAME}")
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${stem}")
  if(DEFINED ARG_COMMAND)
    set(scene "${stem}.vrs")
  else()
    get_filename_component(scene "${ARG_SCENE}" ABSOLUTE)
  endif()
  if(DEFINED ARG_GOLDEN)
    get_filename_component(golden "${ARG_GOLDEN}" ABSOLUTE)
    list(APPEND ARG_OPTIONS --against "${golden}" --exact)
  endif()
  add_test(NAME "${ARG_NAME}" COMMAND vrsref::cli diff "${scene}" --report "${stem}.html" ${ARG_OPTIONS})

  if(DEFINED ARG_COMMAND)
    list(POP_FRONT ARG_COMMAND program)
    if(TARGET "${program}")
      set(program "$<TARGET_FILE:${program}>")
    endif()
    add_test(NAME "${ARG_NAME}.capture"
             COMMAND vrsref::cli capture -o "${scene}" ${ARG_CAPTURE_OPTIONS} -- "${program}" ${ARG_COMMAND})
    set_tests_properties("${ARG_NAME}.capture" PROPERTIES FIXTURES_SETUP "${ARG_NAME}.vrs")
    set_tests_properties("${ARG_NAME}" PROPERTIES FIXTURES_REQUIRED "${ARG_NAME}.vrs")
  endif()
endfunction()
