voxloupe_add_plugin(raycast plugin.c plugin_scene.c plugin_score.c plugin_stream.c clearance.c
                            model.c)
voxloupe_add_kernels(raycast raycast raycast.h)
