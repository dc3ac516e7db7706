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
    std::size_t distinct_count() const { return used_; }
    /// Indexes a row that was appended later.
    void add(std::uint32_t row);

private:
    std::size_t slot_of(std::string_view name) const;

    const StringTable* names_;
    std::vector<std::uint32_t> slots_;
    std::size_t used_ = 0;
};

}  // namespace magloom
