#include "magloom/io/output_file.hpp"
#include "magloom/plugin.hpp"
#include "magloom/sample_names.hpp"
#include "resolve.hpp"

namespace magloom::samples {
namespace {

struct Resolve final : Stage {
    InputList<Paths> reads{this, "reads", "Read files, or saved sketches."};
    OptionalInput<Paths> sheet{this, "sheet", "A table of samples, each followed by its files."};
    Param<std::string> grouping{this,
                                "grouping",
                                "How files outside the sheet form samples: as their names say, or all as one.",
                                {.value = "by-name", .choices = {"by-name", "one"}}};
    Param<std::string> sample{this, "sample", "Makes all files outside the sheet one sample of this name."};
    OptionalOutput<Paths> files{this, "files", "All files, with their samples. Absent if there are none."};

    void run(Context& context) override {
        const bool by_name = *grouping == "by-name";
        std::vector<ListedFile> listed = sheet ? read_sample_sheet(sheet->files.front()) : std::vector<ListedFile>();
        for (const Paths* given : reads.get()) {
            for (const std::string& path : given->files)
                listed.push_back({path, sample.get().value_or(by_name ? "" : "reads")});
        }
        if (listed.empty()) return;

        Paths paths;
        for (const ListedFile& file : listed) {
            paths.files.push_back(file.path);
            if (sheet) paths.samples.push_back(file.sample);
        }
        require_distinct_files(paths.files);
        if (by_name) paths = group_into_samples(listed);
        for (std::size_t i = 0; i < paths.samples.size(); ++i) {
            context.debug("sample {}: {}", paths.samples[i], paths.files[i]);
        }
        files.set(std::move(paths));
    }
};

struct List final : Stage {
    Input<Paths> sheet{this, "sheet", "A table with a header, and a column 'sample'."};
    Param<std::vector<std::string>> columns{
        this,
        "columns",
        "The titles over files or folders. Case and spacing do not count, so 'reads_2' finds 'Reads 2'.",
        {.required = true}};
    ResultFile listing{this, "sheet.tsv", "The line, sample, title and path of each cell under those titles."};

    void run(Context& /*context*/) override {
        OutputFile file(listing.path());
        file.write("line\tsample\ttitle\tpath\n");
        for (const SheetEntry& entry : read_sheet_columns(sheet->files.front(), *columns)) {
            if ((entry.sample + entry.path).find_first_of("\t\n") != std::string::npos) {
                refuse_line(sheet->files.front(), entry.line, "a name or path holds a tab or line break");
            }
            file.print("{}\t{}\t{}\t{}\n", entry.line, entry.sample, entry.title, entry.path);
        }
        file.close();
    }
};

}  // namespace
}  // namespace magloom::samples

MAGLOOM_PLUGIN("samples", MAGLOOM_VERSION, plugin) {
    plugin.stage<magloom::samples::Resolve>("resolve", "Sorts read files into samples and pairs.");
    plugin.stage<magloom::samples::List>("list", "Writes a sample sheet in one plain form, for a workflow manager.");
}
