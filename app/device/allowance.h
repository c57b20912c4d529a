/* How much of the machine this process may use. Containers, batch systems and `ulimit` allow less
 * than the machine has. */
#pragma once

#include <stddef.h>

typedef struct vlp_allowance {
    size_t bytes;
    const char *setter; /* for messages, such as "ulimit -v"; NULL if it is all the memory */
} vlp_allowance;

/* For one of so many processes on the machine, and on its cores. Call it before the others. */
void vlp_allowance_divide(int on_machine, int on_cores);
/* What arrays may take from now on, with room kept for threads, libraries and files. */
vlp_allowance vlp_allowed_memory(void);
/* As many as were asked for, or for 0 one a core; but no more than have room for their stacks. */
int vlp_allowed_threads(int asked);
