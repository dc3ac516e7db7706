#include "assign.hpp"
#include "fuzz_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace magloom;
    using namespace magloom::bins;
    Items contigs;
    for (const char* name : {"a", "b", "NODE_1_length_4_cov_2.0"}) contigs.names.push_back(name);
    contigs.lengths = {1, 2, 4};
    for (const bool is_truth : {false, true}) {
        test::parse_as_file(test::as_text(data, size), [&](const std::string& path) {
            std::vector<std::string> notes;
            const Listing listing = read_table(path, &contigs, {.is_truth = is_truth}, notes);
            distinct_rows(listing, &contigs, Conflicts::unbin, notes);
            label_contigs(listing, contigs, nullptr, Conflicts::refuse, notes);
        });
    }
    return 0;
}
