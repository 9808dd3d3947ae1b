# Only the headers of these are needed: the libraries are opened when a program makes an X11 surface.
pkg_check_modules(XCB REQUIRED xcb x11-xcb)

vrs_add_module(window SOURCES window.c USES ${CMAKE_DL_LIBS})
target_include_directories(vrs_window PUBLIC ${XCB_INCLUDE_DIRS})
