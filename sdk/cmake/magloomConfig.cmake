# Gives magloom::sdk, magloom::testing, the program magloom::magloom, and magloom_add_plugin().
include(CMakeFindDependencyMacro)
find_dependency(fmt 9)
include("${CMAKE_CURRENT_LIST_DIR}/magloomTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/MagloomPlugin.cmake")
