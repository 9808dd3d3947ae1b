# VS Code installs a zip that holds the folder `extension`.
set(package ${PROJECT_BINARY_DIR}/vrsref.vsix)
set(files extension/package.json extension/adapter.sh)
add_custom_command(OUTPUT ${package} COMMAND ${CMAKE_COMMAND} -E tar cf ${package} --format=zip ${files}
                   WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} DEPENDS ${files})
add_custom_target(vrsref_vscode ALL DEPENDS ${package})
