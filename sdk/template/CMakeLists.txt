cmake_minimum_required(VERSION 4.4)
project(myplugin LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(magloom REQUIRED)
magloom_add_plugin(myplugin plugin.cpp)

enable_testing()
add_executable(myplugin_test test.cpp)
target_link_libraries(myplugin_test PRIVATE magloom::testing)
target_compile_definitions(myplugin_test PRIVATE MAGLOOM_PLUGIN_FILE="$<TARGET_FILE:myplugin>")
add_dependencies(myplugin_test myplugin)
add_test(NAME stage COMMAND myplugin_test)
add_test(NAME pipeline
  COMMAND magloom::magloom check "${PROJECT_SOURCE_DIR}/pipeline.json" --plugin-dir "$<TARGET_FILE_DIR:myplugin>")
