pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(CGLM REQUIRED IMPORTED_TARGET cglm)
pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui stb)

add_subdirectory(host)
add_subdirectory(worker)

add_library(voxloupe_demo STATIC
  demo/changes.c demo/demo.c demo/photograph.c demo/plan.c demo/solid.c demo/texture.c demo/town.c
  demo/voxelise.c demo/world.c)
target_link_libraries(voxloupe_demo PUBLIC voxloupe_scene PRIVATE PkgConfig::CGLM PkgConfig::JANSSON)

add_library(voxloupe_check STATIC check/difference.c check/examine.c check/flaws.c check/sample.c)
target_link_libraries(voxloupe_check PUBLIC voxloupe_host)

add_subdirectory(viewer)

add_executable(voxloupe main.c
  cli/arguments.c cli/batch.c cli/check_plugin.c cli/convert.c cli/demo.c cli/info.c
  cli/new_plugin.c cli/operation.c cli/operation_help.c cli/outputs.c cli/pairing.c cli/plugins.c
  cli/pooling.c cli/report.c cli/request.c cli/run.c cli/session_plan.c cli/summary.c
  cli/summary_scene.c cli/summary_views.c cli/terminal.c cli/timing.c cli/view.c)
target_link_libraries(voxloupe PRIVATE voxloupe_check voxloupe_demo voxloupe_templates
                                       voxloupe_viewer PkgConfig::JANSSON)
set_target_properties(voxloupe PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_dependencies(voxloupe voxloupe-worker
                 change compare edt graphcut raycast reconstruct stereo superpixels)
