add_library(voxloupe_sdk INTERFACE)
add_library(Voxloupe::sdk ALIAS voxloupe_sdk)
target_include_directories(voxloupe_sdk INTERFACE include)
target_link_libraries(voxloupe_sdk INTERFACE OpenMP::OpenMP_C m)

include(cmake/VoxloupePlugin.cmake)
