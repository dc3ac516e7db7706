shipped_plugin(PkgConfig::htslib PkgConfig::deflate)
