foreach(name playing rules render)
  vrs_add_test(player_${name} SOURCES ${name}.c ../support/scene.c USES vrsref vrs_png)
endforeach()
add_dependencies(test_player_render vrsref_cli)
