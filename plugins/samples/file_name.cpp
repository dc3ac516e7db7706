#include "file_name.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <span>
#include <vector>

#include "magloom/sample_names.hpp"

namespace magloom::samples {
namespace {

/// A part of a name between dots, dashes and underscores.
struct Word {
    std::string text;   ///< With the separator before it.
    std::string lower;  ///< Without.
};

std::vector<Word> split_words(std::string_view name) {
    std::vector<Word> words(1);
    for (const char letter : name) {
        if (letter == '_' || letter == '.' || letter == '-') {
            words.emplace_back();
        } else {
            words.back().lower += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
        }
        words.back().text += letter;
    }
    // Trim Galore repeats the mate's number: "gut_R1_val_1".
    if (words.size() > 3 && words[words.size() - 2].lower == "val") words.resize(words.size() - 2);
    return words;
}

bool is_among(const Word& word, std::initializer_list<std::string_view> texts) {
    return std::ranges::contains(texts, word.lower);
}

int explicit_mate_of(const Word& word) {
    if (is_among(word, {"r1", "read1", "1p", "1u", "fwd", "forward"})) return 1;
    return is_among(word, {"r2", "read2", "2p", "2u", "rev", "reverse"}) ? 2 : 0;
}

int bare_mate_of(const Word& word) { return word.lower == "1" ? 1 : word.lower == "2" ? 2 : 0; }

bool is_lane(const Word& word) {
    return word.lower.size() == 4 && word.lower.starts_with("l00") && std::isdigit(word.lower[3]) != 0;
}

/// Words after the mate's number that tell how a file was treated, not which sample it holds.
bool is_treatment(const Word& word) {
    return is_among(word, {"001", "paired", "unpaired", "trim", "trimmed", "clean", "filtered", "fastp", "qc"});
}

/// `mate` is the index of the word to leave out, or past the end.
std::string sample_of(std::span<const Word> words, std::size_t mate) {
    std::string name;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (i == mate || (i > mate && is_treatment(words[i])) || (i + 1 == mate && is_lane(words[i]))) continue;
        name += name.empty() && i > 0 ? words[i].text.substr(1) : words[i].text;
    }
    return name.empty() ? "reads" : name;
}

}  // namespace

FileName::FileName(const std::string& path) {
    const std::filesystem::path whole = std::filesystem::absolute(path).lexically_normal();
    const std::string file_name = whole.filename();
    const std::vector<Word> words = split_words(without_format_suffixes(file_name));
    std::size_t marker = words.size();
    for (const auto mate_of : {explicit_mate_of, bare_mate_of}) {
        for (std::size_t i = words.size(); mate == 0 && i-- > 0;) {
            mate = mate_of(words[i]);
            if (mate != 0) marker = i;
        }
    }
    explicit_mate = mate != 0 && explicit_mate_of(words[marker]) != 0;

    const std::string folder = whole.parent_path().string() + "/";
    sample = folder + sample_of(words, marker);
    numbered_sample = folder + sample_of(words, words.size());
    pair_key = folder;
    // Trimmomatic's "1U" and "2U" hold reads that lost their mates, so they keep their number and never pair.
    for (std::size_t i = 0; i < words.size(); ++i) {
        pair_key += i == marker && !words[i].lower.ends_with('u') ? "*" : words[i].text;
    }
}

}  // namespace magloom::samples
