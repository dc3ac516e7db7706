# Tests are not timed, and they compile several times as fast without optimisation.
add_compile_options(-O0)

find_package(Catch2 REQUIRED)
add_library(test_support STATIC support/main.cpp support/fixtures.cpp)
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC
  MAGLOOM_PLUGIN_DIR="${PROJECT_BINARY_DIR}/${MAGLOOM_PLUGIN_DIR}" CATCH_CONFIG_FAST_COMPILE)
target_link_libraries(test_support PUBLIC Catch2::Catch2 magloom::sdk highway)

# Each folder of unit/ is one program, linked with the plain functions of the plugin of the same name.
file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true unit/*)
foreach(folder IN LISTS folders)
  get_filename_component(name "${folder}" NAME)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE test_support $<TARGET_NAME_IF_EXISTS:${name}_core>
                                             $<TARGET_NAME_IF_EXISTS:magloom::testing>)
  if(TARGET ${name})
    add_dependencies(test_${name} ${name})
  endif()
  add_test(NAME unit.${name} COMMAND test_${name})
endforeach()
add_subdirectory(fuzz)
