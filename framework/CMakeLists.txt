# No time is spent in the host, and its libraries' templates compile much faster like this.
add_compile_options($<$<CONFIG:Release>:-O1>)

find_sources(sources pipeline/*.cpp plugins/*.cpp run/*.cpp)
add_library(magloom_host STATIC ${sources})
target_include_directories(magloom_host PUBLIC .)
target_compile_definitions(magloom_host PUBLIC MAGLOOM_VERSION="${PROJECT_VERSION}" PRIVATE BOOST_DLL_USE_STD_FS)
target_link_libraries(magloom_host
  PUBLIC magloom::sdk nlohmann_json::nlohmann_json
  PRIVATE Boost::headers spdlog::spdlog PkgConfig::xxhash ${CMAKE_DL_LIBS})

find_sources(sources cli/*.cpp)
add_executable(magloom ${sources})
target_compile_definitions(magloom PRIVATE
  MAGLOOM_PLUGIN_DIR="${MAGLOOM_PLUGIN_DIR}" MAGLOOM_DATA_DIR="${MAGLOOM_DATA_DIR}")
target_link_libraries(magloom PRIVATE magloom_host CLI11::CLI11)
set_target_properties(magloom PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin" INSTALL_RPATH "$ORIGIN/../lib")

# Plugin authors' tests run a stage through the host's own loader and calls.
add_library(magloom_testing SHARED harness.cpp)
add_library(magloom::testing ALIAS magloom_testing)
target_link_libraries(magloom_testing PUBLIC magloom::sdk PRIVATE magloom_host)
set_target_properties(magloom_testing PROPERTIES
  OUTPUT_NAME magloom-testing EXPORT_NAME testing SOVERSION 1 INSTALL_RPATH "$ORIGIN")

install(TARGETS magloom magloom_testing EXPORT magloom RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
