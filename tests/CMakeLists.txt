# Tests are not timed, and they compile several times as fast without optimisation.
# With -fPIC, programs and libraries can share a precompiled header.
add_compile_options(-O0 -fPIC)
add_compile_definitions(CATCH_CONFIG_FAST_COMPILE)

find_package(Catch2 REQUIRED)
precompile_headers(test_headers support/catch.hpp)
target_link_libraries(test_headers PRIVATE Catch2::Catch2)
find_sources(sources support/*.cpp)
add_library(test_support STATIC ${sources})
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC MAGLOOM_PLUGIN_DIR="${PROJECT_BINARY_DIR}/${MAGLOOM_PLUGIN_DIR}")
target_link_libraries(test_support PUBLIC Catch2::Catch2WithMain magloom::sdk highway)

# Each folder of unit/ is one program, linked with the plain functions of the plugin of the same name.
file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true unit/*)
foreach(folder IN LISTS folders)
  get_filename_component(name "${folder}" NAME)
  find_sources(sources "${folder}/*.cpp")
  add_executable(test_${name} ${sources})
  use_precompiled_headers(test_${name} test_headers)
  target_link_libraries(test_${name} PRIVATE test_support $<TARGET_NAME_IF_EXISTS:${name}_core>
                                             $<TARGET_NAME_IF_EXISTS:magloom::testing>)
  if(TARGET ${name})
    add_dependencies(test_${name} ${name})
  endif()
  add_test(NAME unit.${name} COMMAND test_${name})
endforeach()
target_link_libraries(test_host PRIVATE magloom_host)
target_link_libraries(test_sdk PRIVATE PkgConfig::htslib PkgConfig::isal ZLIB::ZLIB)
target_include_directories(test_sdk PRIVATE ../sdk/src)
add_subdirectory(fuzz)
add_subdirectory(host/plugins)

add_executable(race sanitize/race.cpp)
target_link_libraries(race PRIVATE magloom::sdk)
if(MAGLOOM_SANITIZE MATCHES thread)
  foreach(kind loop pipeline)
    add_test(NAME race.${kind} COMMAND race ${kind})
    set_tests_properties(race.${kind} PROPERTIES PASS_REGULAR_EXPRESSION "SUMMARY: ThreadSanitizer: data race [^\n]*race.cpp")
  endforeach()
endif()

# The template is built here so that it is linted. tests/installed builds it as a user would.
magloom_add_plugin(myplugin ../sdk/template/plugin.cpp)
add_library(template_test OBJECT ../sdk/template/test.cpp)
target_link_libraries(template_test PRIVATE magloom::testing)
target_compile_definitions(template_test PRIVATE MAGLOOM_PLUGIN_FILE="")
set_target_properties(myplugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY .)

# The rest drive the program from outside.
find_program(PYTEST NAMES pytest-3 pytest)
file(GLOB e2e_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" e2e/test_*.py)
foreach(path host installed ${e2e_files})
  string(REGEX REPLACE "/test_(.*)\\.py" ".\\1" suite "${path}")
  add_test(NAME ${suite} COMMAND "${PYTEST}" -q -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}/${path}")
  # They take longer than the unit tests, so they start first.
  set_tests_properties(${suite} PROPERTIES ENVIRONMENT "MAGLOOM_BUILD=${PROJECT_BINARY_DIR}" COST 100)
endforeach()
