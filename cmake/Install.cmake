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

install(FILES packaging/magloom.bash RENAME magloom DESTINATION share/bash-completion/completions)
install(FILES packaging/magloom.1 DESTINATION share/man/man1)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/magloom)
install(FILES LICENSE RENAME copyright DESTINATION share/doc/magloom)
# D3 is compiled into the report plugin, and its licence asks that its notice go along.
get_filename_component(d3_folder "${D3_SCRIPT}" DIRECTORY)
find_file(D3_LICENSE NAMES LICENSE copyright PATHS "${d3_folder}/.." /usr/share/doc/node-d3 NO_DEFAULT_PATH)
if(D3_LICENSE)
  install(FILES "${D3_LICENSE}" RENAME copyright.d3 DESTINATION share/doc/magloom)
endif()
install(DIRECTORY docs DESTINATION share/doc/magloom)
install(DIRECTORY workflow DESTINATION ${MAGLOOM_DATA_DIR} PATTERN .snakemake EXCLUDE PATTERN __pycache__ EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The magloom authors")
set(CPACK_PACKAGE_DESCRIPTION "Bins long reads, bins contigs and refines the bins of other tools, on a CPU and with no
database. It includes the SDK for writing plugins.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake (>= 4.4), g++ (>= 4:16), libfmt-dev, snakemake")
include(CPack)
