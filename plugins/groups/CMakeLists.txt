shipped_plugin(Boost::headers)
