# The folders make a library of their own, so that suites can call the parts.
file(GLOB sources CONFIGURE_DEPENDS */*.c)
# Those with kernels are libraries of their own, which are compiled with other flags.
list(FILTER sources EXCLUDE REGEX "/(features|search)/[^/]*$")
add_subdirectory(features)
add_subdirectory(search)
add_library(pose_parts STATIC ${sources})
target_include_directories(pose_parts PUBLIC .)
target_link_libraries(pose_parts PUBLIC plugin_common view_set pose_features pose_search)
set_target_properties(pose_parts PROPERTIES C_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)

voxloupe_add_plugin(pose plugin.c pose.c inputs.c)
target_link_libraries(pose PRIVATE pose_parts)
