# Plugins that test the host. All but `probe` are broken on purpose.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

magloom_add_plugin(probe probe.cpp)
foreach(fault old_abi other_library no_stamp undefined_symbol throws_when_loaded repeated_port other_layout)
  add_library(${fault} MODULE broken.cpp)
  target_link_libraries(${fault} PRIVATE magloom::sdk)
  string(TOUPPER ${fault} macro)
  target_compile_definitions(${fault} PRIVATE ${macro} PLUGIN_NAME="${fault}")
  set_target_properties(${fault} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
endforeach()

# Not a plugin: it is loaded ahead of everything, the sanitizers' libraries too.
add_library(faults MODULE faults.cpp)
target_compile_options(faults PRIVATE -fno-sanitize=all)
