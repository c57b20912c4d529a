/* The memory of one device: reuses freed blocks and keeps to a limit. Thread-safe. */
#pragma once

#include "app/device/device.h"
#include "app/device/shared_memory.h"

typedef struct vlp_pool vlp_pool;

/* Takes over the device. A limit of 0 is the device's capacity. */
vlp_pool *vlp_pool_new(vlp_device *device, size_t limit);
void vlp_pool_free(vlp_pool *pool);
vlp_device *vlp_pool_device(const vlp_pool *pool);
/* Lowers a limit that was left to the device, so that no more than `room` is allocated anew. */
void vlp_pool_confine(vlp_pool *pool, size_t room);

void *vlp_pool_take(vlp_pool *pool, size_t bytes, GError **error);
void vlp_pool_give(vlp_pool *pool, void *data, size_t bytes);
/* The same for the CPU's pool and memory that a worker can map. Taking is false if there is none.
 */
bool vlp_pool_take_shared(vlp_pool *pool, size_t bytes, vlp_shared_memory *memory);
void vlp_pool_give_shared(vlp_pool *pool, const vlp_shared_memory *memory);
/* Frees the blocks that wait to be reused. */
void vlp_pool_drop_idle(vlp_pool *pool);
/* Counts memory that was allocated elsewhere towards the limit. */
bool vlp_pool_charge(vlp_pool *pool, size_t bytes, GError **error);
void vlp_pool_refund(vlp_pool *pool, size_t bytes);
size_t vlp_pool_left(vlp_pool *pool);
/* The most that was ever in use at once. */
size_t vlp_pool_peak(vlp_pool *pool);
