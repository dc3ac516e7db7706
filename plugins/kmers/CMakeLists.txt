shipped_plugin(highway)
