#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "magloom/error.hpp"

/// Looking things up by name, and helping when a name is wrong.
namespace magloom::host {

inline constexpr std::string_view kNameRule =
    "is not a valid name: use up to 64 letters, digits, '-' and '_', starting with a letter";
bool is_plain_name(std::string_view name);

std::string join(const std::vector<std::string>& texts, std::string_view separator = ", ");

/// "; did you mean 'X'?" if one of `known` is near, or else a short list of them.
std::string suggestion(std::string_view name, const std::vector<std::string>& known);

template <class Thing>
const std::string& name_of(const Thing& thing) {
    if constexpr (requires { thing->name; }) {
        return thing->name;
    } else {
        return thing.name;
    }
}

/// Null if there is none.
template <class Things>
auto* try_named(Things& things, std::string_view name) {
    for (auto& thing : things) {
        if (name_of(thing) == name) return &thing;
    }
    return static_cast<decltype(things.data())>(nullptr);
}

/// Throws UsageError("there is no KIND 'NAME'; did you mean ...").
template <class Things>
auto& find_named(Things& things, std::string_view name, std::string_view kind) {
    if (auto* found = try_named(things, name)) return *found;
    std::vector<std::string> known;
    known.reserve(things.size());
    for (const auto& thing : things) known.push_back(name_of(thing));
    throw UsageError("there is no {} '{}'{}", kind, name, suggestion(name, known));
}

}  // namespace magloom::host
