/* DLPack's capsules, in which array libraries hand one another their memory. */
#pragma once

#include "python/extension/buffer.h"

/* Takes over the tensor in a capsule. False with a BufferError if it is not dense or has a type
 * that operations do not take. */
bool vlp_py_dlpack_import(PyObject *capsule, vlp_py_memory *memory);
/* The capsule keeps `owner` alive. Only a versioned one can say that it is read-only. */
PyObject *vlp_py_dlpack_export(const vlp_py_memory *memory, PyObject *owner, bool is_versioned);
/* As `__dlpack_device__` gives it. */
PyObject *vlp_py_dlpack_device(const vlp_py_memory *memory);
