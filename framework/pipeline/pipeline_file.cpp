#include "pipeline/pipeline_file.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "json.hpp"
#include "magloom/io/input_file.hpp"
#include "magloom/io/line_reader.hpp"

namespace magloom::host {
namespace {

constexpr std::size_t kLargestFile = std::size_t{1} << 18;
constexpr int kDeepestNesting = 16;

/// The library would keep the last of two equal keys, so they are caught as they are parsed.
Json parse_strictly(const std::string& path, Problems& problems) try {
    std::string text(kLargestFile + 1, '\0');
    text.resize(InputFile(path).read(text.data(), text.size()));
    if (text.size() > kLargestFile) throw UsageError("{}: is larger than {} KiB", path, kLargestFile >> 10);

    struct OpenObject {
        std::set<std::string> keys;
        std::string id;
        std::string last_key;
    };
    std::vector<OpenObject> open;
    return Json::parse(text, [&](int depth, Json::parse_event_t event, const Json& parsed) {
        using Event = Json::parse_event_t;
        if (depth > kDeepestNesting) throw UsageError("{}: is nested more than {} deep", path, kDeepestNesting);
        if (event == Event::object_start) open.push_back({{}, open.empty() ? "" : open.back().id, {}});
        if (event == Event::object_end) open.pop_back();
        if (event == Event::value && parsed.is_string() && !open.empty() && open.back().last_key == "id")
            open.back().id = parsed;
        if (event == Event::key && !open.back().keys.insert(open.back().last_key = parsed).second) {
            problems.attempt(open.back().id.empty() ? path : path + ", step '" + open.back().id + "'",
                             [&] { throw UsageError("duplicate key '{}'", open.back().last_key); });
        }
        return true;
    });
} catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw UsageError("{}: is not valid JSON: {}", path, cause.substr(cause.find(' ') + 1));
}

std::string as_text(const Json& json) {
    if (!json.is_string()) throw UsageError("must be a text, not {}", excerpt(json.dump()));
    return json;
}

std::string as_name(const Json& json) {
    if (!is_plain_name(as_text(json))) throw UsageError("'{}' {}", excerpt(as_text(json)), kNameRule);
    return json;
}

bool as_flag(const Json& json) {
    if (!json.is_boolean()) throw UsageError("must be true or false, not {}", excerpt(json.dump()));
    return json;
}

/// One text stands for a list of one.
std::vector<std::string> as_texts(const Json& json) {
    if (!json.is_array()) return {as_text(json)};
    std::vector<std::string> texts;
    for (const Json& element : json) texts.push_back(as_text(element));
    return texts;
}

ParamValue as_value(const Json& json) {
    if (json.is_boolean()) return json.get<bool>();
    if (json.is_number_integer() && json.get<double>() < 0x1p63) return json.get<std::int64_t>();
    if (json.is_number()) {
        // JSON has one kind of number, so 3.0 and 1e6 are whole. A parameter that takes any number takes these too.
        const double number = json.get<double>();
        if (number == std::trunc(number) && std::abs(number) < 0x1p63) return static_cast<std::int64_t>(number);
        return number;
    }
    if (json.is_array()) return as_texts(json);
    if (json.is_string()) return as_text(json);
    throw UsageError("must be a number, a text, a list of texts, true or false, not {}", excerpt(json.dump()));
}

/// Reads the members of one JSON object. Once all are read, finish() reports the keys that nobody asked for.
class Members {
public:
    Members(const Json& json, std::string where, Problems& problems)
        : json_(json), where_(std::move(where)), problems_(problems) {
        if (!json.is_object()) throw UsageError("must be an object, not {}", excerpt(json.dump()));
    }

    template <class Value, class Convert>
    void optional(const std::string& key, Value& value, Convert convert) {
        known_.push_back(key);
        if (json_.contains(key)) problems_.attempt(where_ + ", '" + key + "'", [&] { value = convert(json_[key]); });
    }

    template <class Value, class Convert>
    void required(const std::string& key, Value& value, Convert convert) {
        optional(key, value, convert);
        if (!json_.contains(key)) problems_.attempt(where_, [&] { throw UsageError("key '{}' is missing", key); });
    }

    /// Reads a member that maps names to things, each by read(name, json, where).
    template <class Thing, class Read>
    void map(const std::string& key, std::string_view kind, std::vector<Thing>& things, Read read) {
        optional(key, things, [&](const Json& json) {
            std::vector<Thing> found;
            for (const auto& member : Members(json, where_, problems_).json_.items()) {
                const std::string where = fmt::format("{}, {} '{}'", where_, kind, excerpt(member.key()));
                problems_.attempt(where, [&] { found.push_back(read(as_name(member.key()), member.value(), where)); });
            }
            return found;
        });
    }

    void finish() const {
        for (const auto& member : json_.items()) {
            if (member.key() == "comment" || std::ranges::contains(known_, member.key())) continue;
            problems_.attempt(where_, [&] {
                throw UsageError("unknown key '{}'{}", excerpt(member.key()), suggestion(member.key(), known_));
            });
        }
    }

private:
    const Json& json_;
    std::string where_;
    Problems& problems_;
    std::vector<std::string> known_;
};

Wire read_wire(const std::string& name, const Json& json, const std::string&) { return {name, as_texts(json)}; }

InputSpec read_input(const std::string& name, Members members) {
    InputSpec input;
    input.name = name;
    members.optional("help", input.help, as_text);
    members.optional("many", input.many, as_flag);
    members.optional("optional", input.optional, as_flag);
    members.optional("unless", input.unless, as_name);
    members.finish();
    return input;
}

OptionSpec read_option(const std::string& name, Members members) {
    OptionSpec option;
    option.name = name;
    members.required("sets", option.sets, as_texts);
    members.optional("help", option.help, as_text);
    members.optional("default", option.default_value, as_value);
    members.optional("value", option.switch_value, as_value);
    members.finish();
    return option;
}

StepSpec read_step(Members members) {
    StepSpec step;
    members.required("id", step.name, as_name);
    members.required("use", step.use, as_text);
    members.map("in", "input", step.inputs, read_wire);
    members.map("params", "parameter", step.params,
                [](const std::string& name, const Json& json, auto&) { return std::pair(name, as_value(json)); });
    members.optional("per", step.per, as_text);
    members.finish();
    return step;
}

std::vector<StepSpec> read_steps(const Json& list, const std::string& path, Problems& problems) {
    if (!list.is_array() || list.empty()) throw UsageError("must be a list of at least one step");
    std::vector<StepSpec> steps;
    for (std::size_t i = 0; i < list.size(); ++i) {
        const Json& json = list[i];
        const bool has_id = json.is_object() && json.contains("id") && json["id"].is_string();
        const std::string where = has_id ? fmt::format("{}, step '{}'", path, excerpt(as_text(json["id"])))
                                         : fmt::format("{}, step {}", path, i + 1);
        problems.attempt(where, [&] {
            StepSpec step = read_step({json, where, problems});
            if (try_named(steps, step.name)) throw UsageError("an earlier step has the same id");
            if (!step.name.empty()) steps.push_back(std::move(step));
        });
    }
    return steps;
}

}  // namespace

PipelineFile read_pipeline(const std::filesystem::path& path, Problems& problems) {
    const Json json = parse_strictly(path, problems);
    if (!json.is_object()) throw UsageError("{}: must hold a JSON object", path.string());
    PipelineFile file;
    file.path = path;
    std::string schema;
    Members members(json, path, problems);
    members.optional("$schema", schema, as_text);
    members.optional("description", file.description, as_text);
    members.map("inputs", "input", file.inputs, [&](const auto& name, const Json& value, const std::string& where) {
        return read_input(name, {value, where, problems});
    });
    members.map("options", "option", file.options, [&](const auto& name, const Json& value, const std::string& where) {
        return read_option(name, {value, where, problems});
    });
    members.required("steps", file.steps, [&](const Json& list) { return read_steps(list, path, problems); });
    members.map("outputs", "output", file.outputs, read_wire);
    members.finish();
    return file;
}

}  // namespace magloom::host
