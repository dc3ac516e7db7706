# scripts/packages.txt names the Debian package of each.

find_package(Boost 1.74 REQUIRED CONFIG)
find_package(CLI11 2.1 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(spdlog 1.10 REQUIRED)
find_package(TBB 2021 REQUIRED)
find_package(ZLIB 1.2.11 REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(htslib REQUIRED IMPORTED_TARGET htslib>=1.16)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(hwy REQUIRED IMPORTED_TARGET libhwy>=1.0.3)
pkg_check_modules(hwy_contrib REQUIRED IMPORTED_TARGET libhwy-contrib)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

# Vector code is compiled for AVX-512, AVX2 and the baseline, and chosen when the program runs.
add_library(highway INTERFACE)
target_link_libraries(highway INTERFACE PkgConfig::hwy)
target_compile_definitions(highway INTERFACE "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4)")
