shipped_plugin(PkgConfig::hwy PkgConfig::hwy_contrib)
