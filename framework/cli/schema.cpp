#include "cli/schema.hpp"

#include "json.hpp"

namespace magloom::host {
namespace {

constexpr const char* kOutline = R"({
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "magloom pipeline",
  "type": "object", "required": ["steps"], "additionalProperties": false,
  "properties": {
    "$schema": {"type": "string"}, "comment": {}, "description": {"type": "string"},
    "inputs": {"type": "object", "additionalProperties": {
      "type": "object", "additionalProperties": false,
      "properties": {"comment": {}, "help": {"type": "string"}, "many": {"type": "boolean"},
                     "optional": {"type": "boolean"}, "unless": {"type": "string"}}}},
    "options": {"type": "object", "additionalProperties": {
      "type": "object", "required": ["sets"], "additionalProperties": false,
      "properties": {"comment": {}, "help": {"type": "string"}, "sets": {"$ref": "#/definitions/names"},
                     "default": {}, "value": {}}}},
    "outputs": {"type": "object", "additionalProperties": {"$ref": "#/definitions/names"}},
    "steps": {"type": "array", "minItems": 1, "items": {
      "type": "object", "required": ["id", "use"], "additionalProperties": false,
      "properties": {"comment": {}, "id": {"type": "string", "pattern": "^[A-Za-z][A-Za-z0-9_-]{0,63}$"},
                     "use": {"type": "string"}, "per": {"type": "string"}, "params": {"type": "object"},
                     "in": {"type": "object", "additionalProperties": {"$ref": "#/definitions/names"}}}}}
  },
  "definitions": {"names": {"type": ["string", "array"], "items": {"type": "string"}}}
})";

Json parameter_schema(const Parameter& param) {
    constexpr std::array kTypes{"boolean", "integer", "number", "string", "array"};
    Json schema{{"description", param.help}, {"type", kTypes.at(static_cast<int>(param.kind))}};
    if (param.value) schema["default"] = as_json(*param.value);
    if (param.min) schema["minimum"] = *param.min;
    if (param.max) schema["maximum"] = *param.max;
    for (const std::string& choice : param.choices) {
        schema["enum"].push_back(param.kind == ParamKind::text ? Json(choice) : Json::parse(choice));
    }
    return schema;
}

Json stage_schema(const StageType& stage) {
    Json inputs{{"additionalProperties", false}, {"properties", Json::object()}};
    Json params = inputs;
    for (const Port* port : stage.signature().inputs) {
        inputs["properties"][port->name]["description"] = fmt::format("{} ({})", port->help, port->type.id);
        if (port->arity == Arity::one) inputs["required"].push_back(port->name);
    }
    for (const Parameter* param : stage.signature().params)
        params["properties"][param->name] = parameter_schema(*param);
    Json rule;
    rule["if"]["properties"]["use"]["const"] = stage.name;
    rule["then"]["properties"] = {{"in", inputs}, {"params", params}};
    return rule;
}

}  // namespace

std::string pipeline_schema(Catalog& catalog) {
    Json schema = Json::parse(kOutline);
    for (const std::string& plugin : catalog.plugin_names()) {
        for (const StageType& stage : catalog.plugin(plugin)) {
            Json& step = schema["properties"]["steps"]["items"];
            step["properties"]["use"]["examples"].push_back(stage.name);
            step["allOf"].push_back(stage_schema(stage));
        }
    }
    return json_text(schema);
}

}  // namespace magloom::host
