#include "fuzz_file.hpp"
#include "io/gzip_stretch_reader.hpp"
#include "magloom/parallel.hpp"

namespace {

using namespace magloom;

/// Nothing if the data is refused.
std::optional<std::string> append_rest(std::string text, const ReadAt& file, const GzipInflater::Block& start) try {
    GzipInflater inflater("", file, start);
    std::string piece(1 << 16, 0);
    while (const std::size_t count = inflater.read(piece.data(), piece.size())) text.append(piece, 0, count);
    return text;
} catch (const InputError&) {
    return {};
}

}  // namespace

// Gzip must give the same text in stretches as in one piece.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size == 0) return 0;
    const auto file = [bytes = test::as_text(data, size)](std::uint64_t offset, char* buffer, std::size_t wanted) {
        return bytes.copy(buffer, wanted, std::min(offset, bytes.size()));
    };
    GzipStretchReader reader(file, size, 5000, [] { return 4; });
    std::optional<BookmarkWriter> none;
    std::string text;
    with_threads(1, [&] {
        for (auto round = reader.next_round(none); !round.empty(); round = reader.next_round(none)) {
            for (const std::string_view stretch : round) text += stretch;
        }
    });
    if (append_rest(text, file, reader.rest()) != append_rest("", file, {})) std::abort();
    return 0;
}
