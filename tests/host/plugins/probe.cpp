// Stages that show what the host does with them.
#include <csignal>
#include <cstdlib>
#include <numeric>

#include "magloom/artifacts/labels.hpp"
#include "magloom/artifacts/matrix.hpp"
#include "magloom/artifacts/paths.hpp"
#include "magloom/io/line_reader.hpp"
#include "magloom/io/output_file.hpp"
#include "magloom/plugin.hpp"

namespace {

using namespace magloom;

/// Reads lines of "NUMBER GROUP".
struct Read final : Stage {
    Input<Paths> file{this, "file", ""};
    Output<Matrix> numbers{this, "numbers", ""};
    Output<Labels> groups{this, "groups", ""};

    void run(Context& /*context*/) override {
        Matrix matrix(0, 1);
        Labels labels;
        LineReader lines(file->files[0]);
        for (std::string_view line; lines.next(line); ++matrix.rows) {
            matrix.values.push_back(std::stof(std::string(line)));
            labels.groups.push_back(std::stoi(std::string(line.substr(line.find(' ')))));
        }
        numbers.set(matrix);
        groups.set(labels);
    }
};

/// Gives each row its share of the sum, times a factor.
struct Share final : Stage {
    Input<Matrix> numbers{this, "numbers", ""};
    Param<int> factor{this, "factor", "Multiplies.", {.value = 1, .min = 1, .max = 100}};
    Output<Matrix> shares{this, "shares", ""};

    void run(Context& context) override {
        // Not a parameter, so that a resumed run has the same recipe.
        if (const char* signal = std::getenv("PROBE_SIGNAL")) std::raise(std::atoi(signal));
        Matrix result = *numbers;
        const float sum = std::reduce(result.values.begin(), result.values.end());
        for (float& value : result.values) value *= static_cast<float>(*factor) / sum;
        if (sum < 0) context.warn("the sum is negative");
        shares.set(result);
    }
};

struct Write final : Stage {
    InputList<Matrix> matrices{this, "matrices", ""};
    Param<std::string> name{this, "name", "", {.value = "numbers"}};
    ResultFile file{this, "tables/*.txt", ""};
    ResultFile seed{this, "seed.txt", ""};

    void run(Context& context) override {
        OutputFile text(file.path(*name));
        for (const Matrix* matrix : matrices.get()) {
            for (const float value : matrix->values) text.print("{} ", value);
            text.write("\n");
        }
        text.close();
        write_file(seed.path(), std::to_string(context.seed()));
    }
};

struct Fail final : Stage {
    Param<std::string> how{
        this, "how", "", {.choices = {"input", "other", "memory", "integer", "silent"}, .required = true}};
    Output<Matrix> numbers{this, "numbers", ""};

    void run(Context& /*context*/) override {
        if (*how == "input") throw InputError("line 3 is odd");
        if (*how == "other") throw std::out_of_range("index 7");
        if (*how == "memory") throw std::bad_alloc();
        if (*how == "integer") throw 42;
    }
};

/// Each token holds a share of this, so that the tokens alive can be counted.
const auto kShared = std::make_shared<int>();

/// It has no serialize(), so it is never checkpointed.
struct Token {
    static constexpr std::string_view type_id = "probe.token/1";
    std::shared_ptr<int> share = kShared;
};

struct Pass final : Stage {
    OptionalInput<Token> token{this, "token", ""};
    Param<int> round{this, "round", "", {.value = 0}};
    Output<Token> next{this, "token", ""};

    void run(Context& context) override {
        context.print(fmt::format("{} ", kShared.use_count() - 1));
        next.set(Token());
    }
};

}  // namespace

MAGLOOM_PLUGIN("probe", "2.5", plugin) {
    plugin.stage<Read>("read", "");
    plugin.stage<Share>("share", "Divides by the sum.");
    plugin.stage<Write>("write", "");
    plugin.stage<Fail>("fail", "");
    plugin.stage<Pass>("pass", "");
}
