add_subdirectory(sdk)

# The program looks for its plugins in this folder beside itself.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/voxloupe")
add_subdirectory(compare)
add_subdirectory(edt)
add_subdirectory(raycast)
add_subdirectory(stereo)
add_subdirectory(superpixels)
add_subdirectory(graphcut)
add_subdirectory(reconstruct)
