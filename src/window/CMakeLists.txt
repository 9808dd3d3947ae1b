# Only the headers of these are needed: the libraries are opened when a program makes such a surface.
pkg_check_modules(XCB REQUIRED xcb x11-xcb)
pkg_check_modules(WAYLAND REQUIRED wayland-client>=1.20)

vrs_add_module(window SOURCES wayland.c window.c USES ${CMAKE_DL_LIBS})
target_include_directories(vrs_window PUBLIC ${XCB_INCLUDE_DIRS} PRIVATE ${WAYLAND_INCLUDE_DIRS})
