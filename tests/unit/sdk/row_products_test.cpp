#include "row_products.hpp"

#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;

TEST_CASE("row products have the bits of a plain loop, on every vector target") {
    const std::size_t left_rows = GENERATE(1, 7, 270), right_rows = GENERATE(1, 35), columns = GENERATE(0, 19);
    const Wanted wanted = GENERATE(Wanted::all, Wanted::lower);
    const std::size_t pitch = 40;
    Random random(1);
    std::vector<float> left(left_rows * pitch), right(right_rows * pitch);
    for (auto* values : {&left, &right}) {
        for (float& value : *values) value = static_cast<float>(random.normal());
    }
    test::for_each_vector_target([&] {
        std::vector<float> sums(left_rows * pitch, 3);
        add_row_products({left.data(), left_rows, columns, pitch}, {right.data(), right_rows, columns, pitch},
                         {sums.data(), left_rows, right_rows, pitch}, wanted);
        std::vector<float> expected = sums;
        for (std::size_t i = 0; i < left_rows; ++i) {
            for (std::size_t j = 0; j < pitch; ++j) {
                if (wanted == Wanted::lower && j > i && j < right_rows) continue;
                float product = 0;
                for (std::size_t k = 0; k < columns && j < right_rows; ++k)
                    product += left[i * pitch + k] * right[j * pitch + k];
                expected[i * pitch + j] = 3 + product;
            }
        }
        CHECK(sums == expected);
    });
}
