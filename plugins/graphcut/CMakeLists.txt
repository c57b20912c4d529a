add_subdirectory(solver)

add_library(graphcut_solving STATIC plugin_solver.c)
target_link_libraries(graphcut_solving PUBLIC grid_cut)

add_subdirectory(cut)

voxloupe_add_plugin(graphcut plugin.c plugin_cut.c plugin_cut_input.c)
target_link_libraries(graphcut PRIVATE array_cut graphcut_solving)
