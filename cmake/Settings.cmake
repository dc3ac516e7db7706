# How everything in this tree is compiled, and where it goes.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # There are none, and the scan would read every source twice.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Without this setting, ccache passes over every source that has a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros "${CCACHE_PROGRAM}")
endif()

add_compile_options(-Wall -Wextra -Wpedantic -fno-math-errno $<$<BOOL:${MAGLOOM_WERROR}>:-Werror>)
if(MAGLOOM_SANITIZE)
  add_compile_options(-fsanitize=${MAGLOOM_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
  add_compile_definitions(HTS_ALLOW_UNALIGNED=0) # Or clang reports htslib's inline loads.
  add_link_options(-fsanitize=${MAGLOOM_SANITIZE})
endif()

# Most of a source's time goes to the standard headers, so several sources are compiled together.
option(CMAKE_UNITY_BUILD "Compile a target's sources in batches" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 10 CACHE STRING "Sources in a batch, or 0 for all of a target")

# precompile_headers(NAME [HEADER...]) makes a target for others to use, with this folder's flags. It holds only headers
# that nearly all sources need: each source that uses it pays again for a heavy one, such as <filesystem>.
function(precompile_headers name)
  file(GENERATE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
  target_precompile_headers(${name} PRIVATE <algorithm> <array> <atomic> <bit> <cmath> <functional> <map> <memory>
                            <numeric> <optional> <span> <string> <variant> <vector> ${ARGN})
endfunction()

function(use_precompiled_headers target name)
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS) # Or CMake warns for each target.
    target_precompile_headers(${target} REUSE_FROM ${name})
  endif()
endfunction()

# find_sources(VARIABLE PATTERN...) lists a target's sources. One that defines a macro for its headers joins no batch.
function(find_sources variable)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  foreach(source IN LISTS sources)
    file(STRINGS "${source}" macro REGEX "^#define " LIMIT_COUNT 1)
    if(macro)
      set_source_files_properties("${source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
  set(${variable} "${sources}")
  return(PROPAGATE ${variable})
endfunction()

# The build tree is laid out like an installed one, and both can be moved: the program finds the rest from where it is.
set(MAGLOOM_PLUGIN_DIR lib/magloom)
set(MAGLOOM_DATA_DIR share/magloom)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
