shipped_plugin(PkgConfig::deflate)
