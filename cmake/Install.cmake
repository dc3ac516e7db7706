# What is installed besides the targets. The build tree gets the same, so that it can serve as an installation.

set(package_dir lib/cmake/magloom)
include(CMakePackageConfigHelpers)
write_basic_package_version_file("${PROJECT_BINARY_DIR}/${package_dir}/magloomConfigVersion.cmake"
  COMPATIBILITY SameMajorVersion)
foreach(file magloomConfig.cmake MagloomPlugin.cmake)
  configure_file(sdk/cmake/${file} ${package_dir}/${file} COPYONLY)
endforeach()
export(EXPORT magloom NAMESPACE magloom:: FILE ${package_dir}/magloomTargets.cmake)
install(EXPORT magloom NAMESPACE magloom:: FILE magloomTargets.cmake DESTINATION ${package_dir})
install(DIRECTORY sdk/cmake/ DESTINATION ${package_dir})
install(FILES "${PROJECT_BINARY_DIR}/${package_dir}/magloomConfigVersion.cmake" DESTINATION ${package_dir})

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${MAGLOOM_DATA_DIR}")
foreach(folder pipelines sdk/template)
  get_filename_component(name ${folder} NAME)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${PROJECT_BINARY_DIR}/${MAGLOOM_DATA_DIR}/${name}" SYMBOLIC)
  install(DIRECTORY ${folder} DESTINATION ${MAGLOOM_DATA_DIR})
endforeach()
