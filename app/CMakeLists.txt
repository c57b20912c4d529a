pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

# Devices and the plugin host, which know no GUI.
add_library(voxloupe_host STATIC
  device/cpu.c device/device.c
  host/buffer.c host/calls.c host/declaration.c host/extensions.c host/job.c host/pool.c
  host/registry.c host/run.c host/runtime.c host/setting.c host/value.c host/value_file.c)
target_link_libraries(voxloupe_host PUBLIC voxloupe_scene voxloupe_cuda voxloupe_opencl
                                           ${CMAKE_DL_LIBS})
if(WITH_CUDA)
  target_sources(voxloupe_host PRIVATE device/cuda.c)
endif()
if(WITH_OPENCL)
  target_sources(voxloupe_host PRIVATE device/opencl.c)
endif()

