#include "fuzz_file.hpp"
#include "pipeline/pipeline_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace magloom;
    test::parse_as_file(test::as_text(data, size), [](const std::string& path) {
        host::Problems problems;
        problems.attempt(path, [&] { host::read_pipeline(path, problems); });
    });
    return 0;
}
