// One source for several plugins, each with the fault that its macro names.
#include "magloom/plugin.hpp"

void defined_nowhere();

namespace {

/// The name of probe's artifact, with another layout.
struct Token {
    static constexpr std::string_view type_id = "probe.token/1";
    char other_member[200];
};

struct Idle final : magloom::Stage {
    magloom::OptionalInput<Token> token{this, "token", ""};
#ifdef REPEATED_PORT
    magloom::OptionalInput<Token> again{this, "token", ""};
#endif

    void run(magloom::Context& /*context*/) override {
#ifdef UNDEFINED_SYMBOL
        defined_nowhere();
#endif
    }
};

[[maybe_unused]] void declare(magloom::Plugin& plugin) {
#ifdef THROWS_WHEN_LOADED
    throw std::runtime_error("no licence file");
#endif
    plugin.stage<Idle>("idle", "");
}

}  // namespace

#ifndef NO_STAMP
extern "C" __attribute__((visibility("default"))) const magloom::PluginStamp magloom_plugin{
#if defined(OLD_ABI)
    .abi_version = 0,
#elif defined(OTHER_LIBRARY)
    .string_size = 8,
#endif
    .name = PLUGIN_NAME,
    .version = "1",
    .declare = &declare};
#endif
