shipped_plugin(nlohmann_json::nlohmann_json)

# The page and the plotting library are compiled in, so that a report needs no other file.
find_file(D3_SCRIPT d3.min.js PATHS /usr/share/nodejs/d3/dist /usr/local/lib/node_modules/d3/dist REQUIRED
          DOC "D3 version 5 to 7 (Debian: node-d3)")
set(parts page/style.css page/tables.js page/plots.js page/page.js "${D3_SCRIPT}")
foreach(part IN LISTS parts)
  get_filename_component(name "${part}" NAME_WE)
  file(READ "${part}" ${name})
endforeach()
file(READ page/report.html html)
string(CONFIGURE "${html}" html @ONLY)
file(CONFIGURE OUTPUT page.inc CONTENT "R\"magloom_page(@html@)magloom_page\"sv" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/report.html ${parts})
target_include_directories(report_core PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_options(report_core PRIVATE -Wno-overlength-strings)
