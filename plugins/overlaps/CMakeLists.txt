shipped_plugin(highway PkgConfig::hwy_contrib)
