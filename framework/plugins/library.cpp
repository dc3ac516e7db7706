#include "plugins/library.hpp"

#include <dlfcn.h>
#include <link.h>

#include <boost/dll/shared_library.hpp>
#include <cstring>
#include <fstream>
#include <set>

#include "pipeline/names.hpp"

namespace magloom::host {
namespace {

namespace dll = boost::dll;

/// The system's loader crashes on a library that was cut short. The section table is a library's last part.
void check_whole(const std::filesystem::path& file) {
    std::ifstream stream(file, std::ios::binary);
    if (!stream) throw UsageError("it cannot be read: {}", std::strerror(errno));
    ElfW(Ehdr) header{};
    stream.read(reinterpret_cast<char*>(&header), sizeof header);
    if (!stream || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) throw UsageError("it is not a shared library");
    if (header.e_shoff + std::uint64_t{header.e_shnum} * header.e_shentsize > std::filesystem::file_size(file)) {
        throw UsageError("the file is cut short");
    }
}

void check_stamp(const PluginStamp& stamp, const std::string& expected_name) {
    const PluginStamp host;
    if (stamp.abi_version != host.abi_version) {
        throw UsageError("it was built for plugin ABI {}, and this magloom has ABI {}; rebuild it against this SDK",
                         stamp.abi_version, host.abi_version);
    }
    if (std::strcmp(stamp.standard_library, host.standard_library) != 0 || stamp.string_size != host.string_size ||
        stamp.vector_size != host.vector_size) {
        throw UsageError("it was built with another C++ standard library, or another mode of it; rebuild it with {}",
                         host.standard_library);
    }
    if (stamp.name != expected_name) throw UsageError("it calls itself '{0}', so its file must be {0}.so", stamp.name);
}

template <class Member>
void check_distinct(const std::vector<Member*>& members, const std::string& stage) {
    std::set<std::string> seen;
    for (const Member* member : members) {
        if (!seen.insert(member->name).second) throw UsageError("'{}' declares '{}' twice", stage, member->name);
        if (!is_plain_name(member->name)) throw UsageError("in '{}', '{}' {}", stage, member->name, kNameRule);
    }
}

std::vector<StageType> declared_stages(const PluginStamp& stamp, const std::filesystem::path& file) {
    Plugin plugin;
    stamp.declare(plugin);
    std::vector<StageType> stages;
    std::set<std::string> seen;
    for (const StageEntry& entry : plugin.stages) {
        if (!seen.insert(entry.name).second) throw UsageError("it declares stage '{}' twice", entry.name);
        const auto& stage = stages.emplace_back(StageType{fmt::format("{}.{}", stamp.name, entry.name), entry.help,
                                                          entry.create, entry.create(), stamp.version, file});
        check_distinct(stage.signature().inputs, stage.name);
        check_distinct(stage.signature().outputs, stage.name);
        check_distinct(stage.signature().params, stage.name);
    }
    return stages;
}

}  // namespace

std::vector<StageType> load_plugin(const std::filesystem::path& file) try {
    check_whole(file);
    // Binding every symbol now finds a missing one before any work. Never unloading keeps the code behind the
    // plugin's artifacts and exceptions alive.
    const auto mode = static_cast<dll::load_mode::type>(RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    const dll::shared_library library(std::filesystem::absolute(file), mode);
    if (!library.has("magloom_plugin")) throw UsageError("it is a library, but has no MAGLOOM_PLUGIN declaration");
    const auto& stamp = library.get<const PluginStamp>("magloom_plugin");
    check_stamp(stamp, file.stem());
    return declared_stages(stamp, file);
} catch (const std::exception& error) {
    throw UsageError("plugin {} cannot be used: {}", file.string(), error.what());
}

}  // namespace magloom::host
