#include "contig_graph.hpp"
#include "fuzz_file.hpp"
#include "placement.hpp"

// The bytes are tried as a graph of two contigs, and as their paths through a fixed graph.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace magloom;
    using namespace magloom::assembly;
    Items contigs;
    for (const char* name : {"a", "b"}) contigs.names.push_back(name);
    contigs.lengths = {40, 4};
    const Reads bases = Reads::from_strings({std::string(40, 'A'), "ACGT"});
    test::parse_as_file(test::as_text(data, size), [&](const std::string& path) {
        contig_graph(place_contigs(read_graph(path), {}, contigs, bases), Contact::anywhere, 2);
    });

    GraphFile fixed;
    test::parse_as_file("S\t1\tA\nS\t2\t*\nL\t1\t+\t2\t-\t*\n",
                        [&](const std::string& path) { fixed = read_graph(path); });
    test::parse_as_file(test::as_text(data, size),
                        [&](const std::string& path) { place_contigs(fixed, path, contigs, bases); });
    return 0;
}
