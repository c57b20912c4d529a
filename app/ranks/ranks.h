/* The processes that mpirun or srun started for one command. Without those there is one rank, and
 * MPI is never loaded. */
#pragma once

#include "scene/error.h"

/* Before anything counts cores or memory, or opens a GPU. Ranks that were given different commands
 * each work alone. */
bool vlp_ranks_start(char **words, GError **error);
/* `error` is the command's, or NULL. */
void vlp_ranks_end(const GError *error);

int vlp_ranks_count(void);
/* Whether this is any but the first, which alone speaks to the user. */
bool vlp_ranks_follows(void);
/* False, with an error, once another rank has ended this one's work. Any thread may ask. */
bool vlp_ranks_check(GError **error);
