add_subdirectory(sdk)
add_subdirectory(common)

# The program looks for its plugins in this folder, in the build tree and in an installation.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/voxloupe")
foreach(plugin compare edt raycast stereo superpixels graphcut reconstruct change pose scale)
  add_subdirectory(${plugin})
  install(TARGETS ${plugin} DESTINATION lib/voxloupe)
endforeach()
