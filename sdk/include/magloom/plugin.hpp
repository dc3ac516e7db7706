#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "magloom/stage.hpp"

namespace magloom {

/// Raised whenever a change to the SDK's headers means that plugins must be rebuilt.
inline constexpr std::uint32_t kAbiVersion = 1;

#if defined(_LIBCPP_VERSION)
inline constexpr const char* kStandardLibrary = "libc++";
#else
inline constexpr const char* kStandardLibrary = "libstdc++";
#endif

struct StageEntry {
    std::string name;
    std::string help;
    std::unique_ptr<Stage> (*create)();
};

/// The stages of one plugin. Pipelines know a stage as "PLUGIN.STAGE".
struct Plugin {
    template <std::derived_from<Stage> T>
    void stage(std::string name, std::string help) {
        stages.push_back({std::move(name), std::move(help), [] { return std::unique_ptr<Stage>(new T); }});
    }

    std::vector<StageEntry> stages;
};

/// The one symbol that a plugin exports. It is plain data, so the host can check it before it calls anything.
/// `abi_version` stays first in every version.
struct PluginStamp {
    std::uint32_t abi_version = kAbiVersion;
    std::uint32_t string_size = sizeof(std::string);
    std::uint32_t vector_size = sizeof(std::vector<int>);
    const char* standard_library = kStandardLibrary;
    const char* name = nullptr;
    const char* version = nullptr;
    void (*declare)(Plugin&) = nullptr;
};

}  // namespace magloom

/// Declares the plugin, once in its library, whose file must be called NAME.so:
///
///     MAGLOOM_PLUGIN("acme", "1.0.0", plugin) { plugin.stage<DropSmallBins>("drop-small-bins", "..."); }
// NOLINTBEGIN(bugprone-macro-parentheses): `plugin` names a parameter
#define MAGLOOM_PLUGIN(plugin_name, plugin_version, plugin)                                        \
    static void magloom_declare(::magloom::Plugin& plugin);                                        \
    extern "C" __attribute__((visibility("default"))) const ::magloom::PluginStamp magloom_plugin{ \
        .name = (plugin_name), .version = (plugin_version), .declare = &magloom_declare};          \
    static void magloom_declare(::magloom::Plugin& plugin)
// NOLINTEND(bugprone-macro-parentheses)
