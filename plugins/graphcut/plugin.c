/* The operations that find a minimum cut. */
#include "plugin_cut.h"

static const vlp_operation OPERATIONS[] = {
    {
        .name = "cut",
        .summary = "Find the minimum cut of a 2D or 3D grid with your own capacities",
        .inputs = CUT_INPUTS,
        .outputs = CUT_OUTPUTS,
        .parameters = CUT_PARAMETERS,
        .run_cpu = cut_run,
#ifdef VLP_WITH_CUDA
        .run_cuda = cut_run,
#endif
    },
    {0}};

VLP_PLUGIN("graphcut", VLP_VERSION, OPERATIONS);
