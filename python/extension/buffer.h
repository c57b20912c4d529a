/* `Buffer`: a dense array in C order that somebody else owns, on the CPU or in CUDA. Arrays enter
 * and leave Python through it, by the buffer protocol or by DLPack. */
#pragma once

#include "python/extension/core.h"

/* Channels are one more axis. */
enum { VLP_PY_MAX_AXES = VLP_MAX_RANK + 1 };

typedef struct vlp_py_memory {
    void *data;
    int axes;
    Py_ssize_t extent[VLP_PY_MAX_AXES];
    vlp_type type;
    vlp_backend where;
    bool is_writable;
    /* Called once, with the GIL. It may be NULL. */
    void (*release)(void *owner);
    void *owner;
} vlp_py_memory;

/* A single channel gets no axis. */
vlp_py_memory vlp_py_memory_of(const vlp_array *array, vlp_backend where);
/* The first `rank` axes are the grid, and one more, if any, holds the channels. False with an
 * exception. */
bool vlp_py_memory_array(const vlp_py_memory *memory, int rank, vlp_array *array);

/* Takes over the memory, also when it fails. */
PyObject *vlp_py_buffer_new(vlp_py_memory memory);
/* NULL with an exception if the object is no Buffer. */
const vlp_py_memory *vlp_py_buffer_memory(PyObject *buffer);
