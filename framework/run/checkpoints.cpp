#include "run/checkpoints.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <functional>

#include "magloom/io/output_file.hpp"
#include "run/digest.hpp"

namespace magloom::host {
namespace {

namespace fs = std::filesystem;
using Transfer = std::function<void(Archive&)>;

constexpr std::size_t kDigestLength = 32;
/// Change it with the layout of Checkpoint, so that older files read as missing.
constexpr const char* kSummaryKey = "magloom checkpoint 1";

struct Writer final : Archive {
    explicit Writer(const fs::path& path) : file(path) {}
    void bytes(void* data, std::size_t size) override {
        file.write({static_cast<char*>(data), size});
        digest.add({static_cast<char*>(data), size});
    }
    OutputFile file;
    Digest digest;
};

struct Reader final : Archive {
    explicit Reader(const fs::path& path) : file(path, std::ios::binary) {}
    void bytes(void* data, std::size_t size) override {
        file.read(static_cast<char*>(data), static_cast<std::streamsize>(size));
    }
    std::ifstream file;
};

void write_sealed(const fs::path& path, const std::string& key, const Transfer& transfer) {
    Writer writer(path);
    transfer(writer);
    writer.file.write(writer.digest.add(key).hex());
    writer.file.close();
}

/// The whole file is checked first, so that no damaged size is ever acted on.
bool read_sealed(const fs::path& path, const std::string& key, const Transfer& transfer) {
    std::error_code missing;
    const std::uint64_t size = fs::file_size(path, missing);
    if (missing || size < kDigestLength) return false;
    Reader reader(path);
    Digest digest;
    std::array<char, 1 << 16> buffer;
    for (std::uint64_t left = size - kDigestLength; left > 0;) {
        const std::size_t count = std::min<std::uint64_t>(left, buffer.size());
        reader.bytes(buffer.data(), count);
        digest.add({buffer.data(), count});
        left -= count;
    }
    reader.bytes(buffer.data(), kDigestLength);
    if (!reader.file || digest.add(key).hex() != std::string_view(buffer.data(), kDigestLength)) return false;
    reader.file.seekg(0);
    transfer(reader);
    return reader.file.good();
}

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
