voxloupe_add_plugin(raycast plugin.c plugin_scene.c plugin_score.c plugin_stream.c model.c)
target_link_libraries(raycast PRIVATE voxloupe_cuda voxloupe_opencl)
voxloupe_add_kernels(raycast raycast raycast.h)
