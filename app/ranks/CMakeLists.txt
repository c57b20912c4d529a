# The processes of one command under mpirun or srun. Only the program links this.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(voxloupe_ranks STATIC ${sources})
target_link_libraries(voxloupe_ranks PUBLIC voxloupe_host)

# The module is not linked to Open MPI, which the program opens by name first. No package then
# depends on it.
pkg_check_modules(OPEN_MPI ompi-c)
if(OPEN_MPI_FOUND)
  add_library(voxloupe_post MODULE mpi/post.c)
  target_include_directories(voxloupe_post SYSTEM PRIVATE ${OPEN_MPI_INCLUDE_DIRS})
  target_include_directories(voxloupe_post PRIVATE $<TARGET_PROPERTY:voxloupe_scene,INTERFACE_INCLUDE_DIRECTORIES>)
  set_target_properties(voxloupe_post PROPERTIES PREFIX "" OUTPUT_NAME post
                        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/voxloupe/mpi")
  add_dependencies(voxloupe_ranks voxloupe_post)
  install(TARGETS voxloupe_post DESTINATION lib/voxloupe/mpi)
endif()
