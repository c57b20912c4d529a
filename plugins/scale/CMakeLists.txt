voxloupe_add_plugin(scale plugin.c)
