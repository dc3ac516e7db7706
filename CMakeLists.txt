cmake_minimum_required(VERSION 4.4)
project(magloom VERSION 0.1.0 DESCRIPTION "Sorts metagenomic reads and contigs into genomes" LANGUAGES CXX)

option(MAGLOOM_WERROR "Treat compiler warnings as errors" OFF)
option(BUILD_TESTING "Build the tests" ON)
set(MAGLOOM_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/Settings.cmake)
include(cmake/Dependencies.cmake)
include(sdk/cmake/MagloomPlugin.cmake)

add_subdirectory(sdk)
add_subdirectory(framework)
add_subdirectory(plugins)
add_subdirectory(bench/many_threads)
include(cmake/Install.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
