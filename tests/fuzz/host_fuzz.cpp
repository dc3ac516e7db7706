#include "fuzz_file.hpp"
#include "pipeline/planner.hpp"

// The bytes up to a NUL are a pipeline, and the rest is part.json beside it. The stages and shipped pipelines are those
// of the ordinary build that MAGLOOM_BUILD names, so that this one needs no plugin.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace magloom;
    using namespace magloom::host;
    static const char* const variable = std::getenv("MAGLOOM_BUILD");
    static const std::filesystem::path build = variable ? variable : "build";
    static Catalog catalog({build / "lib/magloom"}, build / "share/magloom/pipelines");

    const std::string_view bytes = test::as_text(data, size);
    const std::string_view pipeline = bytes.substr(0, bytes.find('\0'));
    write_file(test::fuzz_folder() + "/part.json", bytes.substr(std::min(size, pipeline.size() + 1)));
    test::parse_as_file(pipeline, [](const std::string& path) {
        Problems problems;
        problems.attempt(path, [&] {
            Plan plan = make_plan(path, catalog, problems);
            // As the command line would, whose words are here the options' help texts.
            for (const Setting& option : plan.options) {
                plan.value(option);
                problems.attempt(option.name, [&] { plan.apply_text(option, option.help); });
            }
            check_required_params(plan, problems);
        });
    });
    return 0;
}
