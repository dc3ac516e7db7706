# Both magloom's own build and a plugin's read this file.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "magloom needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
                      "Name another in CXX, and configure with --fresh.")
endif()

# magloom_add_plugin(NAME SOURCE...) builds NAME.so, which exports nothing but its stamp.
function(magloom_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE magloom::sdk)
  set_target_properties(${name} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  # A missing symbol should fail the build, not a user's run.
  target_link_options(${name} PRIVATE "LINKER:-z,defs")
endfunction()
