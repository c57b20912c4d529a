#include "app/host/memory/buffer.h"

struct vlp_buffer {
    vlp_runtime *runtime;
    vlp_shape shape;
    vlp_backend home;
    GDestroyNotify release; /* frees the copy at `home`, given `owner`; NULL if it is the pool's */
    void *owner;
    vlp_shared_memory shared; /* the copy at `home`, if it has data */
    bool is_forked;           /* another process may still read `shared` */
    GMutex lock;
    void *copies[VLP_BACKEND_COUNT];
    vlp_buffer *shared_copy;
};

/* An empty list takes a byte, since no data means no copy and GPUs allocate nothing smaller. */
static size_t stored_bytes(const vlp_shape *shape) {
    return MAX(vlp_shape_bytes(shape), 1);
}

static vlp_buffer *buffer_of(vlp_runtime *runtime, const vlp_shape *shape, vlp_backend home,
                             void *data) {
    vlp_buffer *buffer = g_atomic_rc_box_new0(vlp_buffer);
    buffer->runtime = runtime;
    buffer->shape = *shape;
    buffer->home = home;
    buffer->copies[home] = data;
    g_mutex_init(&buffer->lock);
    return buffer;
}

vlp_buffer *vlp_buffer_new(vlp_runtime *runtime, const vlp_shape *shape, vlp_backend home,
                           GError **error) {
    vlp_pool *pool = vlp_runtime_pool(runtime, home, error);
    void *data = pool ? vlp_pool_take(pool, stored_bytes(shape), error) : NULL;
    return data ? buffer_of(runtime, shape, home, data) : NULL;
}

static vlp_buffer *shared_buffer_of(vlp_runtime *runtime, const vlp_shape *shape) {
    vlp_shared_memory memory;
    if (!vlp_pool_take_shared(vlp_runtime_pool(runtime, VLP_CPU, NULL), stored_bytes(shape),
                              &memory))
        return NULL;
    vlp_buffer *buffer = buffer_of(runtime, shape, VLP_CPU, memory.data);
    buffer->shared = memory;
    return buffer;
}

vlp_buffer *vlp_buffer_new_shared(vlp_runtime *runtime, const vlp_shape *shape, GError **error) {
    vlp_buffer *buffer = shared_buffer_of(runtime, shape);
    return buffer ? buffer : vlp_buffer_new(runtime, shape, VLP_CPU, error);
}

vlp_buffer *vlp_buffer_wrap(vlp_runtime *runtime, const vlp_array *array, vlp_backend home,
                            GDestroyNotify release, void *owner, GError **error) {
    vlp_pool *pool = vlp_runtime_pool(runtime, home, error);
    if (!pool || !vlp_pool_charge(pool, stored_bytes(&array->shape), error)) {
        release(owner);
        return NULL;
    }
    vlp_buffer *buffer = buffer_of(runtime, &array->shape, home, array->data);
    buffer->release = release;
    buffer->owner = owner;
    return buffer;
}

vlp_buffer *vlp_buffer_adopt(vlp_runtime *runtime, vlp_array *array, GError **error) {
    const vlp_array taken = {g_steal_pointer(&array->data), array->shape};
    return vlp_buffer_wrap(runtime, &taken, VLP_CPU, g_free, taken.data, error);
}

vlp_buffer *vlp_buffer_ref(vlp_buffer *buffer) {
    return g_atomic_rc_box_acquire(buffer);
}

static void buffer_clear(void *memory) {
    vlp_buffer *buffer = memory;
    const size_t bytes = stored_bytes(&buffer->shape);
    for (int where = 0; where < VLP_BACKEND_COUNT; where++) {
        if (!buffer->copies[where])
            continue;
        vlp_pool *pool = vlp_runtime_pool(buffer->runtime, where, NULL);
        if (where == (int)buffer->home && buffer->release) {
            buffer->release(buffer->owner);
            vlp_pool_refund(pool, bytes);
        } else if (where == (int)buffer->home && buffer->is_forked) {
            vlp_shared_memory_free(&buffer->shared);
            vlp_pool_refund(pool, bytes);
        } else if (where == (int)buffer->home && buffer->shared.data) {
            vlp_pool_give_shared(pool, &buffer->shared);
        } else {
            vlp_pool_give(pool, buffer->copies[where], bytes);
        }
    }
    g_clear_pointer(&buffer->shared_copy, vlp_buffer_unref);
    g_mutex_clear(&buffer->lock);
}

void vlp_buffer_unref(void *buffer) {
    g_atomic_rc_box_release_full(buffer, buffer_clear);
}

const vlp_shape *vlp_buffer_shape(const vlp_buffer *buffer) {
    return &buffer->shape;
}

vlp_backend vlp_buffer_home(const vlp_buffer *buffer) {
    return buffer->home;
}

bool vlp_buffer_is_resident(vlp_buffer *buffer, vlp_backend where) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&buffer->lock);
    return buffer->copies[where] != NULL;
}

/* One end of the copy is the CPU. */
static bool copy(vlp_buffer *buffer, vlp_backend from, vlp_backend to, GError **error) {
    if (buffer->copies[to])
        return true;
    const size_t bytes = stored_bytes(&buffer->shape);
    vlp_pool *pool = vlp_runtime_pool(buffer->runtime, to, error);
    void *data = pool ? vlp_pool_take(pool, bytes, error) : NULL;
    if (!data)
        return false;
    vlp_device *device = vlp_runtime_device(buffer->runtime, to == VLP_CPU ? from : to, NULL);
    const bool copied = to == VLP_CPU
                            ? device->download(device, data, buffer->copies[from], bytes, error)
                            : device->upload(device, data, buffer->copies[from], bytes, error);
    if (copied)
        buffer->copies[to] = data;
    else
        vlp_pool_give(pool, data, bytes);
    return copied;
}

bool vlp_buffer_view(vlp_buffer *buffer, vlp_backend where, vlp_array *view, GError **error) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&buffer->lock);
    const bool there = buffer->copies[where] || (copy(buffer, buffer->home, VLP_CPU, error) &&
                                                 copy(buffer, VLP_CPU, where, error));
    *view = (vlp_array){buffer->copies[where], buffer->shape};
    return there;
}

static vlp_buffer *copy_to_share(const vlp_buffer *buffer) {
    vlp_buffer *shared = shared_buffer_of(buffer->runtime, &buffer->shape);
    if (!shared)
        return NULL;
    vlp_device *device = vlp_runtime_device(buffer->runtime, buffer->home, NULL);
    void *to = shared->shared.data;
    if (buffer->copies[VLP_CPU])
        memcpy(to, buffer->copies[VLP_CPU], vlp_shape_bytes(&buffer->shape));
    else if (!device->download(device, to, buffer->copies[buffer->home], shared->shared.bytes,
                               NULL))
        g_clear_pointer(&shared, vlp_buffer_unref);
    return shared;
}

vlp_buffer *vlp_buffer_share(vlp_buffer *buffer) {
    if (buffer->shared.data)
        return vlp_buffer_ref(buffer);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&buffer->lock);
    if (!buffer->shared_copy)
        buffer->shared_copy = copy_to_share(buffer);
    return buffer->shared_copy ? vlp_buffer_ref(buffer->shared_copy) : NULL;
}

const int *vlp_buffer_descriptor(const vlp_buffer *buffer) {
    return buffer->shared.data ? &buffer->shared.descriptor : NULL;
}

void vlp_buffer_prepare_fork(vlp_buffer *buffer) {
    buffer->is_forked = buffer->is_forked || vlp_shared_memory_withdraw(&buffer->shared);
}
