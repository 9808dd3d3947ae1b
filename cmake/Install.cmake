# What `cmake --install` and CPack ship. Every path between the parts is relative, so an install can be moved.
include(CMakePackageConfigHelpers)

set(templates ${CMAKE_CURRENT_LIST_DIR}/package)
set(staged ${PROJECT_BINARY_DIR}/package)
set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/vrsref)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
# One search path serves the build folder and the install. For two, CMake pads the first with empty entries, which
# make the dynamic linker search the working folder, and that may hold an unpacked capture.
set(search_path BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON INSTALL_RPATH $ORIGIN:$ORIGIN/${bin_to_lib})
set_target_properties(vrsref vrsref_cli PROPERTIES ${search_path})
set_target_properties(vrsref_cli PROPERTIES EXPORT_NAME cli)
set_target_properties(vrsref_driver PROPERTIES EXPORT_NAME driver)
install(TARGETS vrsref vrsref_driver vrsref_cli EXPORT vrsref INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS vrsref_capture_layer vrsref_offscreen_layer LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
if(TARGET vrsref_view)
  set_target_properties(vrsref_view PROPERTIES ${search_path})
  install(TARGETS vrsref_view)
endif()
install(DIRECTORY include/vrsref TYPE INCLUDE)

# The manifests stay out of share/vulkan, where the loader would offer the driver to every program.
install(FILES ${staged}/vrsref_icd.json ${staged}/vrsref_capture_layer.json ${staged}/vrsref_offscreen_layer.json
              tools/gdb/vrsref.py DESTINATION ${CMAKE_INSTALL_DATADIR}/vrsref)
install(DIRECTORY ${PROJECT_BINARY_DIR}/offscreen DESTINATION ${CMAKE_INSTALL_DATADIR}/vrsref)
install(FILES ${PROJECT_BINARY_DIR}/vrsref.vsix DESTINATION ${CMAKE_INSTALL_DATADIR}/vrsref)
install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/vrsref PATTERN CMakeLists.txt EXCLUDE)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC)
install(FILES tools/vrsref.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

install(EXPORT vrsref NAMESPACE vrsref:: FILE vrsref-targets.cmake DESTINATION ${cmake_folder})
write_basic_package_version_file(${staged}/vrsref-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${templates}/vrsref-config.cmake ${templates}/vrsref-add-test.cmake
              ${staged}/vrsref-config-version.cmake DESTINATION ${cmake_folder})

file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${templates}/vrsref.pc.in ${staged}/vrsref.pc @ONLY)
install(FILES ${staged}/vrsref.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
find_program(FILE_PROGRAM file) # without which CPack stops when it is to run the other
if(DPKG_SHLIBDEPS AND FILE_PROGRAM)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_CONTACT "The vrsref project")
set(CPACK_PACKAGE_DESCRIPTION "A CPU Vulkan driver that renders shading rates and density maps, with a capture layer,
a diff and tools that explain each coarse fragment.")
set(CPACK_PACKAGE_FILE_NAME vrsref-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libvulkan1) # opened at run time, so dpkg-shlibdeps cannot see it
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libvulkan-dev)
include(CPack)
