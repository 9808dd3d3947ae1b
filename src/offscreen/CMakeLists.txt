vrs_add_module(offscreen SOURCES extensions.c layer.c objects.c present.c queue.c surface.c swapchain.c
               USES vrs_layer vrs_window)
vrs_add_layer(offscreen)

# The folder that `vrsref capture --offscreen` adds to XDG_DATA_DIRS.
configure_file(implicit.json ${PROJECT_BINARY_DIR}/offscreen/vulkan/implicit_layer.d/vrsref.json COPYONLY)
