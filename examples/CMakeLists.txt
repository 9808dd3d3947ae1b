add_executable(example_render library/render.c)
target_link_libraries(example_render PRIVATE vrsref::vrsref)
