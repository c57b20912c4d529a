add_library(scene_surface STATIC band.c colour.c contour.c cubes.c evidence.c gaps.c graph.c
                                 lattice.c mesh.c paint.c scene.c sight.c smooth.c trim.c
                                 unseen.c)
target_link_libraries(scene_surface PUBLIC Voxloupe::sdk Voxloupe::cuda)
if(Voxloupe_CUDA_FOUND)
  target_sources(scene_surface PRIVATE graph.cu)
endif()
