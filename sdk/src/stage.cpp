#include "magloom/stage.hpp"

#include <filesystem>

namespace magloom {

Port::Port(Stage* stage, Direction direction, std::string name, std::string help, ArtifactType type, Arity arity)
    : name(std::move(name)), help(std::move(help)), type(type), arity(arity) {
    (direction == Direction::input ? stage->signature.inputs : stage->signature.outputs).push_back(this);
}

ResultFile::ResultFile(Stage* stage, std::string name, std::string help)
    : name(std::move(name)), help(std::move(help)) {
    stage->signature.files.push_back(this);
}

std::string ResultFile::path(std::string_view wildcard) const {
    if (wildcard.find_first_of(std::string_view("/\0", 2)) != std::string_view::npos || wildcard == "..") {
        throw InputError("'{}' cannot be part of a file name", wildcard);
    }
    std::string relative = name;
    if (const auto star = relative.find('*'); star != std::string::npos) relative.replace(star, 1, wildcard);
    const auto file = std::filesystem::path(staging_directory) / relative;
    std::filesystem::create_directories(file.parent_path());
    return file;
}

void require_rows(std::string_view port, std::size_t rows, std::size_t expected) {
    if (rows != expected) {
        throw UsageError("input '{}' has {} rows where the other inputs have {}", port, rows, expected);
    }
}

}  // namespace magloom
