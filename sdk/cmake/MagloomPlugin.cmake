# magloom_add_plugin(NAME SOURCE...) builds NAME.so, which exports nothing but its stamp.
function(magloom_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE magloom::sdk)
  set_target_properties(${name} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  # A missing symbol should fail the build, not a user's run.
  target_link_options(${name} PRIVATE "LINKER:-z,defs")
endfunction()
