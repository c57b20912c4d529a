pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(CGLM REQUIRED IMPORTED_TARGET cglm)
pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui stb)

# Devices and the plugin host, which know no GUI.
add_library(voxloupe_host STATIC
  device/cpu.c device/device.c
  host/buffer.c host/calls.c host/declaration.c host/extensions.c host/job.c host/pool.c
  host/registry.c host/run.c host/runtime.c host/setting.c host/value.c host/value_file.c)
target_sources(voxloupe_host PRIVATE host/calibration.c host/scene_output.c)
target_link_libraries(voxloupe_host PUBLIC voxloupe_scene voxloupe_cuda voxloupe_opencl
                                           ${CMAKE_DL_LIBS})
if(WITH_CUDA)
  target_sources(voxloupe_host PRIVATE device/cuda.c)
endif()
if(WITH_OPENCL)
  target_sources(voxloupe_host PRIVATE device/opencl.c)
endif()

add_library(voxloupe_demo STATIC
  demo/demo.c demo/photograph.c demo/plan.c demo/solid.c demo/texture.c demo/town.c
  demo/voxelise.c demo/world.c)
target_link_libraries(voxloupe_demo PUBLIC voxloupe_scene PRIVATE PkgConfig::CGLM)

add_library(voxloupe_viewer STATIC
  ui/frame.cpp ui/theme.cpp ui/widgets.cpp
  viewer/files.c viewer/frusta.c viewer/grid.c viewer/image_view.c viewer/inputs.c viewer/keys.c
  viewer/layer.c viewer/layer_panel.c viewer/levels.c viewer/notices.c viewer/offers.c
  viewer/operation_panel.c viewer/operations.c viewer/orbit.c viewer/pages.c viewer/properties.c
  viewer/readout.c viewer/scene_view.c viewer/selection.c viewer/status_bar.c viewer/tasks.c
  viewer/upload.c viewer/viewer.c viewer/framing.c viewer/mesh_view.c viewer/steering.c
  viewer/vantage.c)
target_link_libraries(voxloupe_viewer PRIVATE PkgConfig::IMGUI PUBLIC voxloupe_host voxloupe_render)
find_path(VOXLOUPE_FONTS Inter-Regular.otf PATHS /usr/share/fonts PATH_SUFFIXES opentype/inter
          REQUIRED DOC "The folder of the font Inter")
voxloupe_embed(voxloupe_viewer vlp_regular_font "${VOXLOUPE_FONTS}/Inter-Regular.otf")
voxloupe_embed(voxloupe_viewer vlp_strong_font "${VOXLOUPE_FONTS}/Inter-SemiBold.otf")

add_executable(voxloupe main.c
  cli/arguments.c cli/convert.c cli/demo.c cli/info.c cli/operation.c cli/operation_help.c
  cli/outputs.c cli/plugins.c cli/terminal.c cli/view.c)
target_sources(voxloupe PRIVATE
  cli/batch.c cli/claims.c cli/pairing.c cli/report.c cli/request.c cli/summary_views.c
  cli/timing.c)
target_link_libraries(voxloupe PRIVATE voxloupe_demo voxloupe_viewer PkgConfig::JANSSON)
set_target_properties(voxloupe PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_dependencies(voxloupe compare edt graphcut raycast reconstruct stereo superpixels)
