#include <cstdio>
#include <magloom/artifacts/items.hpp>
#include <magloom/artifacts/labels.hpp>
#include <magloom/testing.hpp>

// The harness works with any test framework. This test needs none.
int main() try {
    magloom::Items items;
    items.lengths = {5000, 5000, 5000};
    items.gc = {0.31F, 0.65F, 0.42F};

    magloom::StageHarness test(MAGLOOM_PLUGIN_FILE, "by-gc");
    test.input("items", items).set("bands", 2).run();
    if (test.output<magloom::Labels>("bins").groups != std::vector{0, 1, 0}) throw std::runtime_error("wrong bins");
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
