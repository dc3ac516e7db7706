#include "fuzz_file.hpp"
#include "resolve.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    magloom::test::parse_as_file(magloom::test::as_text(data, size), magloom::samples::read_sample_sheet);
    return 0;
}
