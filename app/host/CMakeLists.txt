# Devices and the plugin host, which know no GUI. The programs and libvoxloupe share these objects.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c ../device/*.c)
list(FILTER sources EXCLUDE REGEX "/host/api/[^/]*$|/device/wait_policy.c$")
if(NOT WITH_CUDA)
  list(FILTER sources EXCLUDE REGEX "/device/cuda[^/]*$")
endif()
if(NOT WITH_OPENCL)
  list(FILTER sources EXCLUDE REGEX "/device/opencl[^/]*$")
endif()
add_library(voxloupe_core STATIC ${sources})
target_link_libraries(voxloupe_core PUBLIC voxloupe_scene voxloupe_cuda voxloupe_opencl
                                           ${CMAKE_DL_LIBS})
voxloupe_embed(voxloupe_core vlp_report_style findings/page/report.css)

# What our own programs link. wait_policy.c replaces getenv, which a library has no right to do. No
# code calls into it by a name of its own, so the linker could leave it out.
add_library(voxloupe_host STATIC ../device/wait_policy.c)
target_link_libraries(voxloupe_host PUBLIC voxloupe_core)
target_link_options(voxloupe_host INTERFACE LINKER:--undefined=getenv)

# It is never unloaded, since OpenMP's threads and GLib's tables go on pointing into it.
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map")
add_library(libvoxloupe SHARED api/builder.c api/context.c api/job.c api/value.c)
target_include_directories(libvoxloupe PUBLIC ../include ../../plugins/sdk/include)
target_link_libraries(libvoxloupe PRIVATE voxloupe_core)
target_link_options(libvoxloupe PRIVATE "LINKER:--version-script=${exports}" LINKER:-z,nodelete)
set_target_properties(libvoxloupe PROPERTIES OUTPUT_NAME voxloupe VERSION ${PROJECT_VERSION}
                      SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
                      LINK_DEPENDS "${exports}")
