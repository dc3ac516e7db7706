shipped_plugin()
