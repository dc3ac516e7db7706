#include "run/sealed_file.hpp"

#include <filesystem>
#include <vector>

#include "magloom/parallel.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;

namespace {

struct Sample {
    std::string title;
    std::vector<std::string> texts;

    bool operator==(const Sample&) const = default;
    host::Transfer transfer() {
        return [this](Archive& archive) { archive(title, texts); };
    }
};

/// Two of its arrays are large enough to be striped, and their sizes are odd.
Sample striped_sample() {
    Random random(1);
    return {"title", {test::random_dna(random, 4'200'001), "small", test::random_dna(random, 4'300'003), ""}};
}

}  // namespace

TEST_CASE("a sealed file gives back what was written, whatever the threads, but only for its key") {
    const test::TempDir folder;
    const std::string path = folder.path() + "/file";
    Sample written = striped_sample();
    with_threads(GENERATE(1, 3), [&] { host::write_sealed(path, "key", written.transfer()); });
    Sample read;
    CHECK_FALSE(host::read_sealed(path, "other key", read.transfer()));
    CHECK(read == Sample());
    with_threads(2, [&] { CHECK(host::read_sealed(path, "key", read.transfer())); });
    const bool same = read == written;
    CHECK(same);

    host::write_sealed(path, "key", Sample().transfer());
    CHECK(std::ranges::distance(std::filesystem::directory_iterator(folder.path())) == 1);
}

TEST_CASE("a sealed file reads as missing if any part of it is changed, cut, misplaced or gone") {
    const test::TempDir folder;
    const std::string path = folder.path() + "/file";
    Sample sample = striped_sample();
    const std::string name = GENERATE("file", "file.0", "file.7");
    host::write_sealed(path, "other key", sample.transfer());
    const std::string of_other_key = test::read_file(folder.path() + "/" + name);
    host::write_sealed(path, "key", sample.transfer());
    const std::string sound = test::read_file(folder.path() + "/" + name);
    std::string changed = sound;
    changed[changed.size() / 2] ^= 1;
    for (const std::string& damaged :
         {changed, sound.substr(0, sound.size() - 1), std::string(), of_other_key, test::read_file(path + ".1")}) {
        folder.write(name, damaged);
        CHECK_FALSE(host::read_sealed(path, "key", sample.transfer()));
    }
    folder.write(name, sound);
    CHECK(host::read_sealed(path, "key", sample.transfer()));
    std::filesystem::remove(folder.path() + "/" + name);
    CHECK_FALSE(host::read_sealed(path, "key", sample.transfer()));
}
