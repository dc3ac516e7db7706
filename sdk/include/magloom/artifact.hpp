#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "magloom/archive.hpp"

namespace magloom {

/// What one stage hands to the next: any struct with a versioned name,
///
///     static constexpr std::string_view type_id = "acme.scores/1";
///
/// Raise the number whenever the layout changes. An artifact is immutable once published, so any thread may read it.
/// It must hold no Eigen, JSON, spdlog or TBB object: their layout and allocator depend on compiler flags.
///
/// Three optional abilities are found by their members:
///   cut by `per`      size_t row_count() const;  T select(Rows) const;
///   joined by `per`   static T stitch(size_t row_count, std::span<const Piece<T>>);
///   checkpointed      void serialize(Archive&);
template <class T>
concept ArtifactValue = requires { std::string_view(T::type_id); };

using Artifact = std::shared_ptr<const void>;

/// Row numbers, in rising order.
using Rows = std::span<const std::uint32_t>;

/// A stage's output for one group of rows.
template <class T>
struct Piece {
    Rows rows;
    const T* value;
};

/// What the host knows of an artifact type. A null function means that the type lacks the ability.
struct ArtifactType {
    std::string_view id;
    std::size_t size = 0;
    std::size_t (*row_count)(const void*) = nullptr;
    Artifact (*select)(const void*, Rows) = nullptr;
    Artifact (*stitch)(std::size_t, std::span<const Piece<void>>) = nullptr;
    void (*save)(const void*, Archive&) = nullptr;
    Artifact (*load)(Archive&) = nullptr;

    /// C++ type identity is unreliable across shared libraries, so types are matched by name and size.
    bool matches(const ArtifactType& other) const { return id == other.id && size == other.size; }
};

template <ArtifactValue T>
constexpr ArtifactType artifact_type() {
    ArtifactType type{T::type_id, sizeof(T)};
    if constexpr (requires(const T& value) { value.select(Rows{}); }) {
        type.row_count = [](const void* value) -> std::size_t { return static_cast<const T*>(value)->row_count(); };
        type.select = [](const void* value, Rows rows) -> Artifact {
            return std::make_shared<const T>(static_cast<const T*>(value)->select(rows));
        };
    }
    if constexpr (requires { &T::stitch; }) {
        type.stitch = [](std::size_t row_count, std::span<const Piece<void>> pieces) -> Artifact {
            std::vector<Piece<T>> typed;
            for (const auto& piece : pieces) typed.push_back({piece.rows, static_cast<const T*>(piece.value)});
            return std::make_shared<const T>(T::stitch(row_count, typed));
        };
    }
    if constexpr (requires { &T::serialize; }) {
        // Saving only reads, although serialize() cannot be declared const.
        type.save = [](const void* value, Archive& archive) {
            const_cast<T*>(static_cast<const T*>(value))->serialize(archive);
        };
        type.load = [](Archive& archive) -> Artifact {
            auto value = std::make_shared<T>();
            value->serialize(archive);
            return value;
        };
    }
    return type;
}

/// The given rows of a column. An empty column stands for "not recorded", and stays empty.
template <class Value>
std::vector<Value> select_rows(const std::vector<Value>& column, Rows rows) {
    std::vector<Value> selected;
    if (column.empty()) return selected;
    selected.reserve(rows.size());
    for (const auto row : rows) selected.push_back(column[row]);
    return selected;
}

/// Throws UsageError unless an artifact has as many rows as the others that its stage was given.
void require_rows(std::string_view port, std::size_t rows, std::size_t expected);

}  // namespace magloom
