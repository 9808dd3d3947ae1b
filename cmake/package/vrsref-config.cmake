include(CMakeFindDependencyMacro)
find_dependency(Vulkan 1.3.239)

include("${CMAKE_CURRENT_LIST_DIR}/vrsref-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/vrsref-add-test.cmake")
