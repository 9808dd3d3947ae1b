# Finds the Vulkan headers that vrsref itself is compiled with, and sets VRSREF_VULKAN_INCLUDE_DIR and VRSREF_VK_XML.
# They may be newer than those of Vulkan::Headers, which stay as they are for programs that use the public headers.
set(VRSREF_OLDEST_VULKAN_HEADERS 1.4.341)

# Of vulkan_core.h or vk.xml: VK_HEADER_VERSION, which counts on through Vulkan's minor versions. 0 without the file.
function(vrs_read_header_version path result)
  set(${result} 0 PARENT_SCOPE)
  if(EXISTS "${path}")
    file(STRINGS "${path}" line REGEX "^#define (<name>)?VK_HEADER_VERSION(</name>)? +[0-9]+" LIMIT_COUNT 1)
    if(line MATCHES " ([0-9]+)")
      set(${result} ${CMAKE_MATCH_1} PARENT_SCOPE)
    endif()
  endif()
endfunction()

# Takes the first of these include folders that is new enough, and has its vk.xml.
function(vrs_find_vulkan_headers)
  foreach(folder IN LISTS ARGN)
    vrs_read_header_version("${folder}/vulkan/vulkan_core.h" version)
    if("1.4.${version}" VERSION_LESS VRSREF_OLDEST_VULKAN_HEADERS)
      continue()
    endif()
    get_filename_component(prefix "${folder}" DIRECTORY)
    foreach(registry ${VRSREF_VK_XML} "${prefix}/share/vulkan/registry/vk.xml" "${prefix}/registry/vk.xml")
      vrs_read_header_version("${registry}" registry_version)
      if(registry_version EQUAL version)
        set(VRSREF_VULKAN_INCLUDE_DIR "${folder}" PARENT_SCOPE)
        set(VRSREF_VK_XML "${registry}" PARENT_SCOPE)
        return()
      endif()
    endforeach()
  endforeach()
endfunction()

set(cache "$ENV{XDG_CACHE_HOME}")
if(NOT cache)
  set(cache "$ENV{HOME}/.cache")
endif()
set(folders "${Vulkan_INCLUDE_DIR}")
foreach(prefix $ENV{VULKAN_SDK} /usr/local "${cache}/vrsref/vulkan-headers")
  list(APPEND folders "${prefix}/include")
endforeach()
vrs_find_vulkan_headers(${folders})

# A project that fetches vrsref has no checkout in which its user could have run the script first.
if(NOT VRSREF_VULKAN_INCLUDE_DIR AND NOT PROJECT_IS_TOP_LEVEL)
  set(cache "${PROJECT_BINARY_DIR}/cache") # in the build folder itself, vrsref is the command
  if(NOT FETCHCONTENT_FULLY_DISCONNECTED)
    execute_process(COMMAND ${CMAKE_COMMAND} -E env XDG_CACHE_HOME=${cache} ${PROJECT_SOURCE_DIR}/tools/vulkan-headers.sh)
  endif()
  vrs_find_vulkan_headers("${cache}/vrsref/vulkan-headers/include")
endif()

if(NOT VRSREF_VULKAN_INCLUDE_DIR)
  list(JOIN folders "\n  " searched)
  message(FATAL_ERROR "vrsref needs Vulkan-Headers ${VRSREF_OLDEST_VULKAN_HEADERS} or later with their vk.xml, and found "
                      "none in:\n  ${searched}\nOn Debian and Ubuntu this gets them, without installing anything:\n"
                      "  ${PROJECT_SOURCE_DIR}/tools/vulkan-headers.sh\n"
                      "Or set Vulkan_INCLUDE_DIR to include/ of a Vulkan SDK or a Vulkan-Headers checkout.")
elseif(PROJECT_IS_TOP_LEVEL)
  include_directories(BEFORE SYSTEM "${VRSREF_VULKAN_INCLUDE_DIR}")
else()
  # A system folder would be searched after any older headers that the other project brings.
  include_directories(BEFORE "${VRSREF_VULKAN_INCLUDE_DIR}")
endif()
