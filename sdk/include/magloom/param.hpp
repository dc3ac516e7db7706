#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace magloom {

class Stage;

/// The alternatives are in the order of ParamKind.
using ParamValue = std::variant<bool, std::int64_t, double, std::string, std::vector<std::string>>;
enum class ParamKind { boolean, integer, number, text, text_list };

/// The host's view of a parameter. Stages use Param<T>.
struct Parameter {
    Parameter(Stage* stage, std::string name, std::string help, ParamKind kind);
    Parameter(const Parameter&) = delete;
    Parameter& operator=(const Parameter&) = delete;

    /// Throws UsageError, naming the parameter and the cause, for a wrong type, range or choice.
    void assign(ParamValue candidate);
    /// Throws UsageError when there is no value.
    const ParamValue& required_value() const;

    std::string name;
    std::string help;
    ParamKind kind;
    std::optional<ParamValue> value;
    std::optional<double> min;
    std::optional<double> max;
    std::vector<std::string> choices;
    bool required = false;
};

/// A parameter with no default value is "auto" until a user sets it, unless it is `required`.
template <class T>
struct ParamRules {
    std::optional<T> value = {};
    std::optional<double> min = {};
    std::optional<double> max = {};
    std::vector<std::string> choices = {};
    bool required = false;
};

/// A setting of a stage: bool, an integer, a floating-point number, std::string or std::vector<std::string>.
/// The host has checked it against its rules before run() is called.
template <class T>
class Param {
    static constexpr bool is_integer = std::integral<T> && !std::same_as<T, bool>;
    using Stored = std::conditional_t<is_integer, std::int64_t, std::conditional_t<std::floating_point<T>, double, T>>;

public:
    Param(Stage* stage, std::string name, std::string help, ParamRules<T> rules = {})
        : parameter_(stage, std::move(name), std::move(help), static_cast<ParamKind>(ParamValue(Stored{}).index())) {
        if (rules.value) parameter_.value = static_cast<Stored>(*rules.value);
        parameter_.min = rules.min;
        parameter_.max = rules.max;
        parameter_.choices = std::move(rules.choices);
        parameter_.required = rules.required;
        if constexpr (is_integer) {
            if (!rules.min) parameter_.min = static_cast<double>(std::numeric_limits<T>::min());
            if (!rules.max) parameter_.max = static_cast<double>(std::numeric_limits<T>::max());
        }
    }

    T operator*() const { return static_cast<T>(std::get<Stored>(parameter_.required_value())); }

    /// Empty for "auto".
    std::optional<T> get() const { return parameter_.value ? std::optional<T>(**this) : std::nullopt; }

private:
    Parameter parameter_;
};

/// The value as a user would type it.
std::string to_text(const ParamValue& value);

}  // namespace magloom
