#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "magloom/archive.hpp"

namespace magloom {

/// Millions of short strings in one buffer.
class StringTable {
public:
    void push_back(std::string_view text) {
        text_ += text;
        ends_.push_back(text_.size());
    }
    void append(const StringTable& more);
    /// The strings of all parts, copied on all threads.
    static StringTable join(const std::vector<const StringTable*>& parts);
    std::size_t size() const { return ends_.size(); }
    bool empty() const { return ends_.empty(); }
    std::string_view operator[](std::size_t index) const {
        const std::uint64_t begin = index == 0 ? 0 : ends_[index - 1];
        return {text_.data() + begin, ends_[index] - begin};
    }
    void serialize(Archive& archive) { archive(text_, ends_); }

private:
    std::string text_;
    std::vector<std::uint64_t> ends_;
};

/// Finds the rows of a StringTable by name. The table must outlive the index.
class NameIndex {
public:
    /// Indexes the rows that the table has now. Of equal names, the first is found.
    explicit NameIndex(const StringTable& names);

    std::optional<std::uint32_t> find(std::string_view name) const;
    /// find() for each name. It uses all threads and overlaps the cache misses, so it is several times as fast.
    std::vector<std::optional<std::uint32_t>> find_all(const StringTable& names) const;
    std::size_t distinct_count() const { return used_; }
    /// The first row whose name an earlier row has too. All rows must have been indexed.
    std::optional<std::uint32_t> first_repeat() const;
    /// Indexes a row that was appended later.
    void add(std::uint32_t row);

private:
    const StringTable* names_;
    std::vector<std::uint32_t> slots_;
    std::size_t used_ = 0;
};

}  // namespace magloom
