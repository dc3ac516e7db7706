#include "run/checkpoints.hpp"

#include <algorithm>

#include "run/sealed_file.hpp"

namespace magloom::host {
namespace {

namespace fs = std::filesystem;

/// Change it with the layout of Checkpoint, so that older files read as missing.
constexpr const char* kSummaryKey = "magloom checkpoint 1";

void transfer_summary(Archive& archive, Checkpoint& checkpoint) {
    std::vector<std::string> names;
    std::vector<std::string> values;
    for (const auto& [name, value] : checkpoint.recipe) names.push_back(name), values.push_back(value);
    archive(names, values, checkpoint.outputs, checkpoint.warnings, checkpoint.sections);
    for (std::size_t i = 0; i < names.size(); ++i) checkpoint.recipe[names[i]] = values[i];
}

}  // namespace

fs::path CheckpointStore::file_of(const Step& step, const std::string& part) const {
    std::string name = step.name;
    std::ranges::replace(name, '/', '+');
    return directory_ / (name + part);
}

std::optional<Checkpoint> CheckpointStore::find(const Step& step) const {
    Checkpoint checkpoint;
    const auto transfer = [&](Archive& archive) { transfer_summary(archive, checkpoint); };
    return read_sealed(file_of(step, ""), kSummaryKey, transfer) ? std::optional(checkpoint) : std::nullopt;
}

Artifact CheckpointStore::load(const Step& step, std::size_t output, const Recipe& recipe) const {
    const Port& port = *step.stage->signature().outputs[output];
    Artifact value;
    const auto transfer = [&](Archive& archive) { value = port.type.load(archive); };
    return read_sealed(file_of(step, "." + port.name), output_key(recipe, port.name), transfer) ? value : nullptr;
}

void CheckpointStore::save(const Step& step, Checkpoint checkpoint, const std::vector<Artifact>& outputs) const {
    std::error_code reported_by_the_writes;
    fs::create_directories(directory_, reported_by_the_writes);
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        const Port& port = *step.stage->signature().outputs[i];
        Checkpoint::Output& output = checkpoint.outputs[i];
        output.saved = output.wanted && output.present && port.type.save != nullptr;
        if (!output.saved) continue;
        write_sealed(file_of(step, "." + port.name), output_key(checkpoint.recipe, port.name),
                     [&](Archive& archive) { port.type.save(outputs[i].get(), archive); });
    }
    write_sealed(file_of(step, ""), kSummaryKey, [&](Archive& archive) { transfer_summary(archive, checkpoint); });
}

void CheckpointStore::clear() const {
    std::error_code ignored;
    fs::remove_all(directory_, ignored);
}

}  // namespace magloom::host
