add_executable(voxloupe-worker arrays.c buffers.c client.c interim.c loop.c main.c mappings.c queries.c
                               reports.c)
target_link_libraries(voxloupe-worker PRIVATE voxloupe_host)
set_target_properties(voxloupe-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                 "${PROJECT_BINARY_DIR}/lib/voxloupe")
