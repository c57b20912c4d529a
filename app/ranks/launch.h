/* What a launcher's environment says of this process, before MPI starts. */
#pragma once

#include "app/ranks/mpi/post.h"
#include "scene/error.h"

/* Whether mpirun, or srun with MPI, started it as one of several. */
bool vlp_launch_is_shared(void);
bool vlp_launch_is_first(void);
/* Leaves it one of the NVIDIA GPUs that it sees, by its place among its machine's ranks. */
void vlp_launch_choose_gpu(void);
const vlp_post *vlp_launch_load_post(GError **error);
