find_sources(sources src/*.cpp)
add_library(magloom_sdk SHARED ${sources})
add_library(magloom::sdk ALIAS magloom_sdk)
target_include_directories(magloom_sdk
  PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" $<INSTALL_INTERFACE:include>
  PRIVATE src)
target_compile_features(magloom_sdk PUBLIC cxx_std_23)
target_compile_options(magloom_sdk PRIVATE -fno-semantic-interposition)
target_link_libraries(magloom_sdk PUBLIC fmt::fmt PRIVATE Boost::headers Eigen3::Eigen TBB::tbb PkgConfig::htslib PkgConfig::deflate PkgConfig::isal PkgConfig::xxhash ZLIB::ZLIB highway)
# bench/many_threads replaces these functions, which it could not do once they were inlined into their callers.
set_source_files_properties(src/parallel.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(MAGLOOM_SANITIZE MATCHES thread)
  # The templates of oneTBB would be reported, so this file states the order of its loops instead.
  set_source_files_properties(src/parallel.cpp PROPERTIES COMPILE_OPTIONS "-fno-sanitize=thread;-DMAGLOOM_ANNOTATE_THREADS")
endif()
# Fused multiply-adds would round differently from one vector target to the next.
set_source_files_properties(src/nearest_pools.cpp src/row_products.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
set_target_properties(magloom_sdk PROPERTIES OUTPUT_NAME magloom EXPORT_NAME sdk SOVERSION 1)
install(TARGETS magloom_sdk EXPORT magloom LIBRARY DESTINATION lib)
install(DIRECTORY include/ DESTINATION include)
