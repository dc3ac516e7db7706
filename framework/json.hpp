#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "magloom/param.hpp"

namespace magloom::host {

using Json = nlohmann::ordered_json;

inline Json as_json(const ParamValue& value) {
    return std::visit([](const auto& held) { return Json(held); }, value);
}

/// File names need not be UTF-8, which JSON requires.
inline std::string json_text(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace magloom::host
