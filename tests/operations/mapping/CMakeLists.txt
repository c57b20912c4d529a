add_library(pose_sites STATIC sites/site.c sites/survey.c)
target_include_directories(pose_sites PUBLIC .)
target_link_libraries(pose_sites PUBLIC pose_parts test_support)

add_suite(pose cpu cuda opencl)
add_other_suites()
foreach(suite adjuster mapper pose pose_frames pose_geometry)
  target_link_libraries(test_${suite} PRIVATE pose_sites)
endforeach()
