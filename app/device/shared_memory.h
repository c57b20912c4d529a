/* CPU memory that another process can map, given its descriptor. It has no name, so it needs no
 * room in /dev/shm and goes when its last user does. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct vlp_shared_memory {
    void *data;
    size_t bytes;
    int descriptor;
} vlp_shared_memory;

/* False if the system has none to spare, or this process is short of descriptors. */
bool vlp_shared_memory_create(vlp_shared_memory *memory, size_t bytes);
void vlp_shared_memory_free(const vlp_shared_memory *memory);
/* From now on, what this process or a fork of it writes stays its own. Nothing is copied. */
bool vlp_shared_memory_withdraw(const vlp_shared_memory *memory);

/* Maps what another process created, or gives NULL. Unless it `writes_through`, what is written to
 * the mapping stays in this process. Free it with munmap. */
void *vlp_shared_memory_map(int descriptor, size_t bytes, bool writes_through);
