shipped_plugin(nlohmann_json::nlohmann_json)
