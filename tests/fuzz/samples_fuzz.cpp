#include "file_name.hpp"
#include "fuzz_file.hpp"
#include "resolve.hpp"

// The bytes are tried as a sheet beside three read files, and as a read file's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace magloom;
    using namespace magloom::samples;
    [[maybe_unused]] static const bool has_files = [] {
        for (const char* name : {"/a_1.fa", "/a_2.fa", "/b"}) write_file(test::fuzz_folder() + name, ">x\nACGT\n");
        return true;
    }();
    const std::string_view bytes = test::as_text(data, size);
    test::parse_as_file(bytes, [](const std::string& path) {
        std::vector<ListedFile> files = read_sample_sheet(path);
        // Only these are looked into, wherever else a cell leads.
        std::erase_if(files, [](const ListedFile& file) {
            return std::filesystem::path(file.path).parent_path() != test::fuzz_folder();
        });
        files.resize(std::min<std::size_t>(files.size(), 4));
        group_into_samples(files);
    });
    test::parse_as_file(bytes, [](const std::string& path) { read_sheet_columns(path, {"reads", "contigs"}); });
    const FileName name("/" + std::string(bytes));
    return 0;
}
