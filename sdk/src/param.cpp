#include "magloom/param.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "magloom/stage.hpp"

namespace magloom {

Parameter::Parameter(Stage* stage, std::string name, std::string help, ParamKind kind)
    : name(std::move(name)), help(std::move(help)), kind(kind) {
    stage->signature.params.push_back(this);
}

void Parameter::assign(ParamValue candidate) {
    const auto refuse = [&](const std::string& rule) {
        const bool is_stray_text = kind != ParamKind::text && std::holds_alternative<std::string>(candidate);
        throw UsageError("parameter '{}' must be {}, not {}'{}'", name, rule, is_stray_text ? "the text " : "",
                         to_text(candidate));
    };
    std::optional<double> number;
    if (const auto* integer = std::get_if<std::int64_t>(&candidate)) number = static_cast<double>(*integer);
    if (const auto* real = std::get_if<double>(&candidate)) number = *real;
    if (kind == ParamKind::number && number) candidate = *number;

    constexpr std::array kKinds{"true or false", "a whole number", "a number", "a text", "a list of texts"};
    const auto wanted = static_cast<std::size_t>(kind);
    if (candidate.index() != wanted || (number && !std::isfinite(*number))) refuse(kKinds.at(wanted));
    if (number && min && *number < *min) refuse(fmt::format("at least {}", *min));
    if (number && max && *number > *max) refuse(fmt::format("at most {}", *max));
    if (!choices.empty() && !std::ranges::contains(choices, to_text(candidate))) {
        refuse(fmt::format("one of {}", fmt::join(choices, ", ")));
    }
    value = std::move(candidate);
}

const ParamValue& Parameter::required_value() const {
    if (!value) throw UsageError("parameter '{}' needs a value", name);
    return *value;
}

std::string to_text(const ParamValue& value) {
    return std::visit(
        []<class T>(const T& held) {
            if constexpr (std::same_as<T, std::vector<std::string>>) {
                return fmt::format("{}", fmt::join(held, ","));
            } else {
                return fmt::format("{}", held);
            }
        },
        value);
}

}  // namespace magloom
