add_subdirectory(solver)

add_library(graphcut_solving STATIC plugin_solver.c)
target_link_libraries(graphcut_solving PUBLIC grid_cut)
