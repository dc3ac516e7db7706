#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "magloom/artifacts/items.hpp"
#include "magloom/context.hpp"

namespace magloom {

/// The name in a FASTA header: its first word, without a '>'.
std::string_view header_name(std::string_view header);

/// Ties the names in one of the user's files to the items, and notices when the two do not belong together.
///
/// A name may be an item's own, a whole FASTA header, or an assembler's short form (NODE_11 of SPAdes, u42ctg of
/// myloasm). Call join() for each name, then require_all() or require_most().
class NameJoiner {
public:
    /// For messages, `source` is the file with the names, and `items_source` says where the items came from.
    /// The items must outlive the joiner. Those of length 0 are taken to have no known length.
    NameJoiner(const Items& items, std::string source, std::string items_source = "the contigs");
    ~NameJoiner();

    /// The item of this name. It records nothing and never throws, so use it to tell a header or a column of names.
    /// Threads may call it at once.
    std::optional<std::uint32_t> find(std::string_view name) const;
    /// The same, and much faster if it is the item after `previous`, as in a file that follows the items' order.
    std::optional<std::uint32_t> find_after(std::optional<std::uint32_t> previous, std::string_view name) const;
    /// find() for each name, on all threads.
    std::vector<std::optional<std::uint32_t>> find_all(const StringTable& names) const;

    /// Like find(), and keeps count. Throws InputError on proof of another assembly: a `length` that is not the
    /// item's, or a SPAdes name whose number belongs to a different item, as scaffolds' numbers do.
    std::optional<std::uint32_t> join(std::string_view name, std::optional<std::uint64_t> length = std::nullopt);
    /// The rest of join(), for a name that was looked up earlier.
    void join_found(std::string_view name, std::optional<std::uint32_t> item,
                    std::optional<std::uint64_t> length = std::nullopt);

    /// Throws InputError, with examples from each side, if any name was not found.
    void require_all() const;
    /// Throws the same unless half of the smaller side was found, so either may be a subset of the other.
    void require_most() const;
    /// Also warns of names that were not found.
    void require_most(Context& context) const;

private:
    class ShortNames;
    [[noreturn]] void refuse(std::string_view evidence) const;
    std::string describe_strangers() const;

    const Items* items_;
    std::string source_;
    std::string items_source_;
    NameIndex index_;
    std::unique_ptr<ShortNames> short_names_;
    std::vector<bool> joined_;
    std::size_t stranger_count_ = 0;
    std::vector<std::string> strangers_;
};

}  // namespace magloom
