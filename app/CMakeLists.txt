pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(CGLM REQUIRED IMPORTED_TARGET cglm)
pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui stb)

add_subdirectory(host)
add_subdirectory(worker)
add_subdirectory(ranks)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS demo/*.c)
add_library(voxloupe_demo STATIC ${sources})
target_link_libraries(voxloupe_demo PUBLIC voxloupe_scene PRIVATE PkgConfig::CGLM PkgConfig::JANSSON)

file(GLOB sources CONFIGURE_DEPENDS check/*.c)
add_library(voxloupe_check STATIC ${sources})
target_link_libraries(voxloupe_check PUBLIC voxloupe_host)

add_subdirectory(viewer)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.c)
add_executable(voxloupe main.c ${sources})
target_link_libraries(voxloupe PRIVATE voxloupe_check voxloupe_demo voxloupe_ranks voxloupe_templates
                                       voxloupe_viewer PkgConfig::JANSSON)
set_target_properties(voxloupe PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_dependencies(voxloupe libvoxloupe voxloupe-worker
                 change compare edt graphcut pose scale raycast reconstruct stereo superpixels)
