# It lies beside the program, where the plugins are found.
add_executable(drive-viewer drive_viewer.c)
target_link_libraries(drive-viewer PRIVATE voxloupe_viewer)
set_target_properties(drive-viewer PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_dependencies(drive-viewer voxloupe)

add_executable(map-sites map_sites.c)
target_link_libraries(map-sites PRIVATE pose_sites)
set_target_properties(map-sites PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
