#include "io/text_scan.hpp"

#include <algorithm>

#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;

TEST_CASE("text is split, and its lines counted, as one letter at a time would, on every vector target") {
    test::for_each_vector_target([] {
        Random random(1);
        for (std::size_t size = 0; size < 200; ++size) {
            std::string text;
            std::vector<std::string> expected(1);
            while (text.size() < size) {
                text += "\t\n\x89\x8ax"[random.below(5)];
                if (text.back() == '\t') {
                    expected.emplace_back();
                } else {
                    expected.back() += text.back();
                }
            }
            std::vector<std::string_view> cells;
            split_at(text, '\t', cells);
            REQUIRE(std::vector<std::string>(cells.begin(), cells.end()) == expected);
            REQUIRE(count_newlines(text) == static_cast<std::size_t>(std::ranges::count(text, '\n')));
        }
    });
}
