add_library(voxloupe_sdk INTERFACE)
add_library(Voxloupe::sdk ALIAS voxloupe_sdk)
target_include_directories(voxloupe_sdk INTERFACE include)
target_link_libraries(voxloupe_sdk INTERFACE OpenMP::OpenMP_C m)

include(cmake/VoxloupePlugin.cmake)
add_subdirectory(template)

# The build tree holds the package where an installation does, so that plugins build against either.
set(package "${PROJECT_BINARY_DIR}/lib/cmake/Voxloupe")
file(GLOB package_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/cmake" cmake/*)
foreach(file IN LISTS package_files)
  configure_file(cmake/${file} "${package}/${file}" COPYONLY)
endforeach()
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" include/*.h)
foreach(header IN LISTS headers)
  configure_file(${header} "${PROJECT_BINARY_DIR}/${header}" COPYONLY)
endforeach()
include(CMakePackageConfigHelpers)
write_basic_package_version_file("${package}/VoxloupeConfigVersion.cmake"
                                 COMPATIBILITY AnyNewerVersion)
configure_file(voxloupe.pc.in "${PROJECT_BINARY_DIR}/share/pkgconfig/voxloupe.pc" @ONLY)
