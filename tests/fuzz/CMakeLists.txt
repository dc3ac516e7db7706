# Each PLUGIN_fuzz.cpp is a libFuzzer target for the parsers of that plugin, or of the host.
# Other builds only compile them. To run one:
#   CXX=clang++ cmake -S . -B build-fuzz -DMAGLOOM_SANITIZE=address,undefined,fuzzer-no-link
#   cmake --build build-fuzz --target fuzz_bins && build-fuzz/tests/fuzz/fuzz_bins -max_total_time=60
file(GLOB sources CONFIGURE_DEPENDS *_fuzz.cpp)
foreach(source IN LISTS sources)
  string(REGEX REPLACE ".*/(.*)_fuzz.cpp" "\\1" name "${source}")
  if(MAGLOOM_SANITIZE MATCHES fuzzer-no-link)
    add_executable(fuzz_${name} "${source}")
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT "${source}")
  endif()
  target_link_libraries(fuzz_${name} PRIVATE magloom::sdk $<TARGET_NAME_IF_EXISTS:${name}_core>)
endforeach()
target_link_libraries(fuzz_host PRIVATE magloom_host)
