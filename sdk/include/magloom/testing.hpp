#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "magloom/stage.hpp"

namespace magloom {

/// Tests one stage of a built plugin, loaded and checked as the host would. Link with magloom::testing.
///
///     StageHarness test(MAGLOOM_PLUGIN_FILE, "drop-small-bins");
///     test.input("bins", labels).set("min_size", 2).run();
///     const Labels& kept = test.output<Labels>("bins");
///
/// A wrong name, type or range throws UsageError. What the stage throws is passed on.
class StageHarness {
public:
    StageHarness(const std::string& plugin_file, const std::string& stage);
    ~StageHarness();

    /// Call it several times for a list.
    template <ArtifactValue T>
    StageHarness& input(const std::string& port, T value) {
        return bind(port, artifact_type<T>(), std::make_shared<const T>(std::move(value)));
    }
    StageHarness& set(const std::string& param, ParamValue value);
    StageHarness& run(unsigned threads = 2, std::uint64_t seed = 1);

    template <ArtifactValue T>
    const T& output(const std::string& port) const {
        return *static_cast<const T*>(find_output(port, artifact_type<T>()));
    }
    /// Warnings and report sections.
    const StepRecord& record() const;
    /// A temporary folder, removed with the harness. Result files are written here, and a test may put inputs here.
    const std::string& directory() const;

private:
    StageHarness& bind(const std::string& port, const ArtifactType& type, Artifact value);
    const void* find_output(const std::string& port, const ArtifactType& type) const;

    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace magloom
