#include "pipeline/plan.hpp"

#include <charconv>
#include <set>
#include <sstream>

namespace magloom::host {
namespace {

template <class Number>
std::optional<ParamValue> parse_number(const std::string& text) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return number;
}

/// A text that is not of the kind stays a text, for Parameter::assign to refuse.
ParamValue parse_value(ParamKind kind, const std::string& text) {
    if (kind == ParamKind::boolean && (text == "true" || text == "false")) return text == "true";
    if (kind == ParamKind::integer) return parse_number<std::int64_t>(text).value_or(text);
    if (kind == ParamKind::number) return parse_number<double>(text).value_or(text);
    if (kind != ParamKind::text_list) return text;
    std::vector<std::string> texts;
    std::istringstream list(text);
    for (std::string element; std::getline(list, element, ',');) texts.push_back(element);
    return texts;
}

}  // namespace

std::unique_ptr<Stage> Step::instantiate() const {
    auto object = stage->create();
    for (const auto& [param, value] : params) find_named(object->signature.params, param, "parameter")->assign(value);
    return object;
}

std::vector<SlotId> Step::sources() const {
    std::vector<SlotId> slots;
    for (const auto& port : inputs) slots.append_range(port);
    if (per) slots.push_back(*per);
    return slots;
}

bool Step::can_run(const std::function<bool(SlotId)>& is_present) const {
    const auto any_present = [&](const std::vector<SlotId>& slots) { return std::ranges::any_of(slots, is_present); };
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        if (stage->signature().inputs[i]->arity == Arity::one && !any_present(inputs[i])) return false;
    }
    return std::ranges::all_of(needs, any_present);
}

void Setting::add_targets(const std::vector<ParamTarget>& more) {
    std::set<ParamTarget> known(targets.begin(), targets.end());
    for (const ParamTarget& target : more) {
        if (known.insert(target).second) targets.push_back(target);
    }
}

const Parameter& Plan::declaration(const Setting& setting) const {
    const ParamTarget& target = setting.targets.at(0);
    return *find_named(steps[target.step].stage->signature().params, target.param, "parameter");
}

void Plan::apply(const Setting& setting, const ParamValue& value) {
    for (const ParamTarget& target : setting.targets) {
        Step& step = steps[target.step];
        const auto trial = step.stage->create();
        find_named(trial->signature.params, target.param, "parameter")->assign(value);
        step.params[target.param] = value;
    }
}

void Plan::apply_text(const Setting& setting, const std::string& text) {
    const Parameter& parameter = declaration(setting);
    if (text != "auto" || parameter.value) return apply(setting, parse_value(parameter.kind, text));
    for (const ParamTarget& target : setting.targets) steps[target.step].params.erase(target.param);
}

std::optional<ParamValue> Plan::value(const Setting& setting) const {
    const ParamTarget& target = setting.targets.at(0);
    const auto& params = steps[target.step].params;
    return params.contains(target.param) ? params.at(target.param) : declaration(setting).value;
}

}  // namespace magloom::host
