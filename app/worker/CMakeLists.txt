# The worker's loop. The program loads a plugin in C, and libvoxloupe exports it for other languages.
file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main.c$")
add_library(worker_loop OBJECT ${sources})
target_include_directories(worker_loop PUBLIC ../include)
target_link_libraries(worker_loop PRIVATE voxloupe_core)
target_link_libraries(libvoxloupe PRIVATE worker_loop)

add_executable(voxloupe-worker main.c)
target_link_libraries(voxloupe-worker PRIVATE worker_loop voxloupe_host)
set_target_properties(voxloupe-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                 "${PROJECT_BINARY_DIR}/lib/voxloupe")
configure_file(voxloupe-worker.py "${PROJECT_BINARY_DIR}/lib/voxloupe/voxloupe-worker.py" COPYONLY)
