# They lie beside the program, where the plugins are found.
add_executable(drive-viewer drive_viewer.c)
add_executable(time-frames time_frames.c)
foreach(driver drive-viewer time-frames)
  target_link_libraries(${driver} PRIVATE voxloupe_viewer)
  set_target_properties(${driver} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  add_dependencies(${driver} voxloupe)
endforeach()
