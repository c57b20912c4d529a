/* The minimum cut on the CPU. */
#ifndef GRAPHCUT_SOLVER_CPU_SOLVER_H
#define GRAPHCUT_SOLVER_CPU_SOLVER_H

#include "visit.h"

#include <voxloupe/parallel.h>

const gc_visits *gc_best_visits(void);
size_t gc_cpu_scratch_bytes(const gc_grid *grid);
/* Every node of every tile has its height, which is 0 or for padding GC_GONE, its excess and its
 * edges. Gives the sum of the deficits that no flow can fill, or -1 if it was cancelled. */
int64_t gc_solve_cpu(const gc_grid *grid, const gc_visits *visits, const vlp_team *team,
                     vlp_stage stage, void *scratch);

#endif
