#include "magloom/name_joiner.hpp"

#include <algorithm>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "magloom/error.hpp"
#include "magloom/io/line_reader.hpp"
#include "magloom/parallel.hpp"

namespace magloom {
namespace {

constexpr std::size_t kExamples = 3;

/// The name without the facts that its assembler appends: NODE_11[_length_...], u42ctg[_len-...].
std::string_view short_form(std::string_view name) {
    if (name.starts_with("NODE_")) return name.substr(0, name.find("_length_"));
    return name.starts_with('u') ? name.substr(0, name.find("_len-")) : name;
}

/// Whether two long names differ only as other programs respell them: "_" for ".", or an end cut off.
bool same_long_name(std::string_view first, std::string_view second) {
    const auto [left, right] = std::ranges::mismatch(
        first, second, [](char one, char other) { return (one == '.' ? '_' : one) == (other == '.' ? '_' : other); });
    const bool length_is_whole = std::string_view(first.begin(), left).contains("_cov_");
    return length_is_whole && (left == first.end() || right == second.end());
}

std::string quoted_list(const std::vector<std::string>& names) {
    std::string list;
    for (const auto& name : names) list += fmt::format("{}'{}'", list.empty() ? "" : ", ", excerpt(name));
    return list;
}

}  // namespace

std::string_view header_name(std::string_view header) {
    if (header.starts_with('>')) header.remove_prefix(1);
    header = header.substr(0, header.find(' '));
    return header.substr(0, header.find('\t'));
}

/// Finds the one item that has a given short form.
class NameJoiner::ShortNames {
public:
    explicit ShortNames(const StringTable& names) : names_(names) {}

    std::optional<std::uint32_t> find(std::string_view name) {
        if (!name.starts_with("NODE_") && !name.starts_with('u')) return std::nullopt;
        std::call_once(indexed_, [this] { index(); });
        const auto entry = items_.find(short_form(name));
        return entry == items_.end() ? std::nullopt : entry->second;
    }

private:
    void index() {
        for (std::uint32_t item = 0; item < names_.size(); ++item) {
            const std::string_view key = short_form(names_[item]);
            if (key.size() == names_[item].size() && !key.starts_with("NODE_")) continue;
            const auto [entry, fresh] = items_.try_emplace(key, item);
            if (!fresh) entry->second.reset();
        }
    }

    const StringTable& names_;
    std::once_flag indexed_;  ///< Most files never need the index.
    std::unordered_map<std::string_view, std::optional<std::uint32_t>> items_;
};

NameJoiner::NameJoiner(const Items& items, std::string source, std::string items_source)
    : items_(&items),
      source_(std::move(source)),
      items_source_(std::move(items_source)),
      index_(items.names),
      short_names_(std::make_unique<ShortNames>(items.names)),
      joined_(items.size()) {}

NameJoiner::~NameJoiner() = default;

std::optional<std::uint32_t> NameJoiner::find(std::string_view name) const {
    if (const auto item = index_.find(name)) return item;
    name = header_name(name);
    if (const auto item = index_.find(name)) return item;
    const auto item = short_names_->find(name);
    if (!item) return std::nullopt;
    const std::string_view known = items_->names[*item];
    if (name == short_form(name)) return item;
    if (known != short_form(known)) return same_long_name(name, known) ? item : std::nullopt;
    // The item has the short name, so only its length can show that it is not a scaffold.
    const std::uint32_t length = items_->lengths[*item];
    return length == 0 || name.starts_with(fmt::format("{}_length_{}_", known, length)) ? item : std::nullopt;
}

std::optional<std::uint32_t> NameJoiner::find_after(std::optional<std::uint32_t> previous,
                                                    std::string_view name) const {
    const bool follows = previous && *previous + 1 < items_->names.size() && items_->names[*previous + 1] == name;
    return follows ? *previous + 1 : find(name);
}

std::vector<std::optional<std::uint32_t>> NameJoiner::find_all(const StringTable& names) const {
    auto items = index_.find_all(names);
    parallel_chunks(names.size(), 1 << 14, [&](std::size_t begin, std::size_t end) {
        for (std::size_t row = begin; row < end; ++row) {
            if (!items[row]) items[row] = find(names[row]);
        }
    });
    return items;
}

std::optional<std::uint32_t> NameJoiner::join(std::string_view name, std::optional<std::uint64_t> length) {
    const auto item = find(name);
    join_found(name, item, length);
    return item;
}

void NameJoiner::join_found(std::string_view name, std::optional<std::uint32_t> item,
                            std::optional<std::uint64_t> length) {
    if (!item) {
        if (const auto namesake = short_names_->find(header_name(name))) {
            refuse(
                fmt::format("the first has '{}' where the second has '{}'. Is one of them about scaffolds, or about "
                            "another assembly?",
                            excerpt(name), excerpt(items_->names[*namesake])));
        }
        if (stranger_count_++ < kExamples) strangers_.emplace_back(name);
        return;
    }
    const std::uint32_t known_length = items_->lengths[*item];
    if (length && known_length != 0 && *length != known_length) {
        refuse(
            fmt::format("'{}' has {} bases in the first and {} in the second", excerpt(name), *length, known_length));
    }
    joined_[*item] = true;
}

void NameJoiner::refuse(std::string_view evidence) const {
    throw InputError("{} and {} do not belong together: {}", source_, items_source_, evidence);
}

std::string NameJoiner::describe_strangers() const {
    std::vector<std::string> others;
    for (const bool joined : {false, true}) {
        for (std::size_t item = 0; item < joined_.size() && others.size() < kExamples; ++item) {
            if (joined_[item] == joined) others.emplace_back(items_->names[item]);
        }
    }
    return fmt::format("the first has {} name{} that the second lacks, such as {}; the second has {}", stranger_count_,
                       stranger_count_ == 1 ? "" : "s", quoted_list(strangers_),
                       others.empty() ? "no names" : "names such as " + quoted_list(others));
}

void NameJoiner::require_all() const {
    if (stranger_count_ > 0) refuse(describe_strangers());
}

void NameJoiner::require_most() const {
    const auto found = static_cast<std::size_t>(std::count(joined_.begin(), joined_.end(), true));
    if (2 * found < std::min(found + stranger_count_, joined_.size())) refuse(describe_strangers());
}

void NameJoiner::require_most(Context& context) const {
    require_most();
    if (stranger_count_ == 0) return;
    context.warn("{} of the names in {} are not in {}, such as {}; check that the files belong together",
                 stranger_count_, source_, items_source_, quoted_list(strangers_));
}

}  // namespace magloom
