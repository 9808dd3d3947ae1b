add_subdirectory(cli)
add_subdirectory(view)
add_subdirectory(vscode)
