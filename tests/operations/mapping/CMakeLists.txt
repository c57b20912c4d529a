add_library(pose_sites STATIC sites/site.c sites/survey.c)
target_include_directories(pose_sites PUBLIC .)
target_link_libraries(pose_sites PUBLIC pose_parts test_support)
