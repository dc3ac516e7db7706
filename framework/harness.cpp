#include <cstdlib>

#include "magloom/parallel.hpp"
#include "magloom/testing.hpp"
#include "run/resources.hpp"
#include "run/stage_call.hpp"

namespace magloom {

using namespace host;

struct StageHarness::State {
    /// The index of a port, which must carry this type.
    static std::size_t port_index(const std::vector<Port*>& ports, const std::string& name, const ArtifactType& type) {
        Port* const& port = find_named(ports, name, "port");
        if (!port->type.matches(type)) throw UsageError("port '{}' carries {}, not {}", name, port->type.id, type.id);
        return &port - ports.data();
    }

    std::vector<StageType> stages;
    Step step;
    std::vector<std::vector<Artifact>> inputs;
    std::vector<Artifact> outputs;
    StepRecord record;
    std::string directory = std::filesystem::temp_directory_path() / "magloom-stage-XXXXXX";
};

StageHarness::StageHarness(const std::string& plugin_file, const std::string& stage)
    : state_(std::make_unique<State>()) {
    state_->stages = load_plugin(plugin_file);
    state_->step.name = stage;
    state_->step.stage =
        &find_named(state_->stages, std::filesystem::path(plugin_file).stem().string() + "." + stage, "stage");
    state_->inputs.resize(state_->step.stage->signature().inputs.size());
    if (!mkdtemp(state_->directory.data())) throw InputError("cannot make {}", state_->directory);
}

StageHarness::~StageHarness() {
    std::error_code ignored;
    std::filesystem::remove_all(state_->directory, ignored);
}

StageHarness& StageHarness::bind(const std::string& port, const ArtifactType& type, Artifact value) {
    const auto& ports = state_->step.stage->signature().inputs;
    const std::size_t index = State::port_index(ports, port, type);
    if (ports[index]->arity != Arity::list) state_->inputs[index].clear();
    state_->inputs[index].push_back(std::move(value));
    return *this;
}

StageHarness& StageHarness::set(const std::string& param, ParamValue value) {
    state_->step.params[param] = std::move(value);
    return *this;
}

StageHarness& StageHarness::run(unsigned threads, std::uint64_t seed) {
    const StageSignature& signature = state_->step.stage->signature();
    for (std::size_t i = 0; i < signature.inputs.size(); ++i) {
        const Port& port = *signature.inputs[i];
        if (port.arity == Arity::one && state_->inputs[i].empty())
            throw UsageError("input '{}' was not given", port.name);
    }
    Console console(LogLevel::warning);
    const Environment environment{console, threads, allowed_memory(), seed, directory(), directory()};
    const StageCall call{state_->step, state_->inputs, std::vector(signature.outputs.size(), true)};
    state_->record = {};
    with_threads(threads, [&] { state_->outputs = call_stage(call, environment, state_->record); });
    return *this;
}

const void* StageHarness::find_output(const std::string& port, const ArtifactType& type) const {
    const std::size_t index = State::port_index(state_->step.stage->signature().outputs, port, type);
    if (index >= state_->outputs.size() || !state_->outputs[index]) throw UsageError("output '{}' is absent", port);
    return state_->outputs[index].get();
}

const StepRecord& StageHarness::record() const { return state_->record; }
const std::string& StageHarness::directory() const { return state_->directory; }

}  // namespace magloom
