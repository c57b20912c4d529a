#include "app/host/memory/pool.h"

enum { MAX_IDLE_BLOCKS = 128, UNSHARED = -1 };

/* Its descriptor is UNSHARED if the device allocated it. */
typedef vlp_shared_memory idle_block;

struct vlp_pool {
    vlp_device *device;
    size_t limit;
    bool is_users_limit; /* as against the capacity of the device */
    GMutex lock;
    size_t used, peak, idle_bytes;
    GArray *idle; /* of idle_block, oldest first */
};

vlp_pool *vlp_pool_new(vlp_device *device, size_t limit) {
    vlp_pool *pool = g_new0(vlp_pool, 1);
    pool->device = device;
    pool->limit = limit ? limit : device->capacity;
    pool->is_users_limit = limit != 0;
    pool->idle = g_array_new(FALSE, FALSE, sizeof(idle_block));
    g_mutex_init(&pool->lock);
    return pool;
}

static idle_block remove_idle(vlp_pool *pool, guint index) {
    const idle_block block = g_array_index(pool->idle, idle_block, index);
    g_array_remove_index(pool->idle, index);
    pool->idle_bytes -= block.bytes;
    return block;
}

static void trim(vlp_pool *pool, size_t idle_bytes) {
    while (pool->idle_bytes > idle_bytes || pool->idle->len > MAX_IDLE_BLOCKS) {
        const idle_block block = remove_idle(pool, 0);
        if (block.descriptor == UNSHARED)
            pool->device->deallocate(pool->device, block.data);
        else
            vlp_shared_memory_free(&block);
    }
}

/* Room for as much again as was ever in use lets two kinds of run alternate with no allocation. */
static void trim_to_budget(vlp_pool *pool) {
    trim(pool, MIN(pool->limit - pool->used, 2 * pool->peak - pool->used));
}

void vlp_pool_free(vlp_pool *pool) {
    trim(pool, 0);
    pool->device->close(pool->device);
    g_array_unref(pool->idle);
    g_mutex_clear(&pool->lock);
    g_free(pool);
}

vlp_device *vlp_pool_device(const vlp_pool *pool) {
    return pool->device;
}

void vlp_pool_confine(vlp_pool *pool, size_t room) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool->lock);
    if (!pool->is_users_limit)
        pool->limit = MIN(pool->limit, pool->used + pool->idle_bytes + room);
}

static const char *owner(const vlp_pool *pool) {
    return pool->device->accelerated ? pool->device->name : "the system";
}

static bool count_in(vlp_pool *pool, size_t bytes, GError **error) {
    if (bytes > pool->limit - pool->used) {
        const size_t total = bytes > SIZE_MAX - pool->used ? SIZE_MAX : bytes + pool->used;
        g_autofree char *needed = g_format_size_full(total, G_FORMAT_SIZE_IEC_UNITS);
        g_autofree char *limit = g_format_size_full(pool->limit, G_FORMAT_SIZE_IEC_UNITS);
        if (!pool->is_users_limit && pool->device->capacity_setter)
            return VLP_REFUSE(error, "out of memory: needs at least %s, and %s leaves %s", needed,
                              pool->device->capacity_setter, limit);
        if (!pool->is_users_limit)
            return VLP_REFUSE(error, "out of memory: needs at least %s, and %s has %s%s", needed,
                              owner(pool), limit,
                              pool->device->accelerated ? "; try --backend cpu" : "");
        return VLP_REFUSE(error, "needs at least %s, but the memory limit (--max-memory) is %s",
                          needed, limit);
    }
    pool->used += bytes;
    pool->peak = MAX(pool->peak, pool->used);
    return true;
}

/* Only an exact size is reused, so that memory checkers still see every overrun. */
static bool reuse(vlp_pool *pool, size_t bytes, bool is_shared, idle_block *block) {
    for (guint index = pool->idle->len; index-- > 0;) {
        const idle_block *idle = &g_array_index(pool->idle, idle_block, index);
        if (idle->bytes == bytes && is_shared == (idle->descriptor != UNSHARED)) {
            *block = remove_idle(pool, index);
            return true;
        }
    }
    trim_to_budget(pool);
    return false;
}

static void *reuse_or_allocate(vlp_pool *pool, size_t bytes) {
    idle_block block;
    if (reuse(pool, bytes, false, &block))
        return block.data;
    void *data = pool->device->allocate(pool->device, bytes);
    if (data)
        return data;
    trim(pool, 0);
    return pool->device->allocate(pool->device, bytes);
}

static bool fits_one_buffer(const vlp_device *device, size_t bytes, GError **error) {
    if (!device->largest_buffer || bytes <= device->largest_buffer)
        return true;
    g_autofree char *needed = g_format_size_full(bytes, G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *largest = g_format_size_full(device->largest_buffer, G_FORMAT_SIZE_IEC_UNITS);
    return VLP_REFUSE(error, "needs %s in one buffer, and %s allows %s; try --backend cpu", needed,
                      device->name, largest);
}

void *vlp_pool_take(vlp_pool *pool, size_t bytes, GError **error) {
    void *data = NULL;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool->lock);
    /* A buffer that exceeds the whole limit is refused for that. */
    const bool may_fit = bytes > pool->limit || fits_one_buffer(pool->device, bytes, error);
    if (may_fit && count_in(pool, bytes, error) && !(data = reuse_or_allocate(pool, bytes))) {
        pool->used -= bytes;
        g_autofree char *needed = g_format_size_full(bytes, G_FORMAT_SIZE_IEC_UNITS);
        VLP_REFUSE(error,
                   "out of memory: %s cannot provide another %s; close other programs, or set a "
                   "lower --max-memory%s",
                   owner(pool), needed, pool->device->accelerated ? " or --backend cpu" : "");
    }
    return data;
}

bool vlp_pool_take_shared(vlp_pool *pool, size_t bytes, vlp_shared_memory *memory) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool->lock);
    if (!count_in(pool, bytes, NULL))
        return false;
    if (reuse(pool, bytes, true, memory) || vlp_shared_memory_create(memory, bytes))
        return true;
    pool->used -= bytes;
    return false;
}

void vlp_pool_give_shared(vlp_pool *pool, const vlp_shared_memory *memory) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool->lock);
    pool->used -= memory->bytes;
    pool->idle_bytes += memory->bytes;
    g_array_append_vals(pool->idle, memory, 1);
    trim_to_budget(pool);
}

void vlp_pool_give(vlp_pool *pool, void *data, size_t bytes) {
    vlp_pool_give_shared(pool, &(idle_block){data, bytes, UNSHARED});
}

void vlp_pool_drop_idle(vlp_pool *pool) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool->lock);
    trim(pool, 0);
}

bool vlp_pool_charge(vlp_pool *pool, size_t bytes, GError **error) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool->lock);
    const bool fits = count_in(pool, bytes, error);
    trim_to_budget(pool);
    return fits;
}

void vlp_pool_refund(vlp_pool *pool, size_t bytes) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool->lock);
    pool->used -= bytes;
}

size_t vlp_pool_left(vlp_pool *pool) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool->lock);
    return pool->limit - pool->used;
}

size_t vlp_pool_peak(vlp_pool *pool) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool->lock);
    return pool->peak;
}
