# Devices and the plugin host, which know no GUI.
add_library(voxloupe_host STATIC
  ../device/cpu.c ../device/device.c
  buffer.c calibration.c cell_probe.c claims.c command.c declaration.c export.c extensions.c graph.c
  home.c job.c library.c pattern.c pool.c ray_probe.c rebuild.c registry.c run.c runtime.c
  scene_output.c session.c session_path.c session_read.c session_write.c setting.c suggestion.c
  table_output.c value.c value_file.c
  calls/inputs.c calls/memory.c calls/outputs.c calls/reports.c calls/table.c
  worker/answers.c worker/channel.c worker/description.c worker/process.c worker/serve.c
  worker/standby.c)
target_link_libraries(voxloupe_host PUBLIC voxloupe_scene voxloupe_cuda voxloupe_opencl
                                           ${CMAKE_DL_LIBS})
if(WITH_CUDA)
  target_sources(voxloupe_host PRIVATE ../device/cuda.c)
endif()
if(WITH_OPENCL)
  target_sources(voxloupe_host PRIVATE ../device/opencl.c)
endif()
