add_subdirectory(solver)

add_library(graphcut_solving STATIC plugin_solver.c)
target_link_libraries(graphcut_solving PUBLIC grid_cut)

add_subdirectory(cut)
add_subdirectory(gaze)

voxloupe_add_plugin(graphcut plugin.c plugin_cut.c plugin_cut_input.c plugin_gaze.c
                    plugin_gaze_mesh.c plugin_gaze_solve.c)
target_link_libraries(graphcut PRIVATE array_cut gaze_lines graphcut_solving stereo_front)
