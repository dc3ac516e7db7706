#pragma once

#include <random>

#include "fuzz_file.hpp"
#include "magloom/artifacts/items.hpp"
#include "magloom/artifacts/reads.hpp"
#include "support/silent_context.hpp"

namespace magloom::test {

/// Contigs "a" and "b", of 1000 random bases each.
struct TwoContigs {
    TwoContigs() {
        std::minstd_rand random;
        std::vector<std::string> texts;
        for (const char* name : {"a", "b"}) {
            for (char& base : texts.emplace_back(1000, ' ')) base = "ACGT"[random() % 4];
            items.names.push_back(name);
            items.lengths.push_back(texts.back().size());
        }
        bases = Reads::from_strings(texts);
    }

    Items items;
    Reads bases;
};

}  // namespace magloom::test
