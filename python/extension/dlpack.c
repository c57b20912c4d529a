#include "python/extension/dlpack.h"

/* The layouts of DLPack 1.0. Debian 12's header is older, and lacks the versioned tensor. */
enum { DEVICE_CPU = 1, DEVICE_CUDA = 2, DEVICE_PINNED = 3, DEVICE_MANAGED = 13 };
enum { CODE_SIGNED = 0, CODE_UNSIGNED = 1, CODE_REAL = 2, CODE_BOOL = 6 };
enum { FLAG_READ_ONLY = 1 };

typedef struct dl_tensor {
    void *data;
    int32_t device_type, device_id;
    int32_t axes;
    uint8_t code, bits;
    uint16_t lanes;
    int64_t *extent, *stride; /* in elements; no strides means C order */
    uint64_t byte_offset;
} dl_tensor;

typedef struct dl_plain {
    dl_tensor tensor;
    void *owner;
    void (*release)(struct dl_plain *self);
} dl_plain;

typedef struct dl_versioned {
    uint32_t major, minor;
    void *owner;
    void (*release)(struct dl_versioned *self);
    uint64_t flags;
    dl_tensor tensor;
} dl_versioned;

static const char PLAIN[] = "dltensor", VERSIONED[] = "dltensor_versioned";

static uint8_t code_of(vlp_type type) {
    if (type & (VLP_F32 | VLP_F64))
        return CODE_REAL;
    return type & (VLP_U8 | VLP_U16 | VLP_U32 | VLP_U64) ? CODE_UNSIGNED : CODE_SIGNED;
}

/* 0 if there is none. */
static vlp_type type_of(const dl_tensor *tensor) {
    const uint8_t code = tensor->code == CODE_BOOL ? CODE_UNSIGNED : tensor->code;
    for (unsigned type = VLP_U8; tensor->lanes == 1 && type <= VLP_F64; type <<= 1)
        if (code_of(type) == code && 8 * vlp_type_bytes(type) == tensor->bits)
            return type;
    return 0;
}

static bool is_dense(const dl_tensor *tensor) {
    int64_t step = 1;
    for (int axis = tensor->axes - 1; tensor->stride && axis >= 0; axis--) {
        if (tensor->extent[axis] > 1 && tensor->stride[axis] != step)
            return false;
        step *= tensor->extent[axis];
    }
    return true;
}

static bool describe(const dl_tensor *tensor, vlp_py_memory *memory) {
    const int device = tensor->device_type;
    const bool is_cuda = device == DEVICE_CUDA || device == DEVICE_MANAGED;
    if (is_cuda ? tensor->device_id != 0 : device != DEVICE_CPU && device != DEVICE_PINNED) {
        PyErr_SetString(PyExc_ValueError, "arrays must lie on the CPU or on the first CUDA device; "
                                          "CUDA_VISIBLE_DEVICES chooses that");
        return false;
    }
    if (!type_of(tensor) || !is_dense(tensor) || tensor->axes > VLP_PY_MAX_AXES) {
        PyErr_SetString(PyExc_BufferError, "it is no dense array of integers or reals");
        return false;
    }
    *memory = (vlp_py_memory){.data = (char *)tensor->data + tensor->byte_offset,
                              .axes = tensor->axes,
                              .type = type_of(tensor),
                              .where = is_cuda ? VLP_CUDA : VLP_CPU};
    for (int axis = 0; axis < tensor->axes; axis++)
        memory->extent[axis] = tensor->extent[axis];
    return true;
}

static void release_plain(void *owner) {
    dl_plain *plain = owner;
    if (plain->release)
        plain->release(plain);
}

bool vlp_py_dlpack_import(PyObject *capsule, vlp_py_memory *memory) {
    dl_plain *plain = PyCapsule_GetPointer(capsule, PLAIN);
    if (!plain || !describe(&plain->tensor, memory) ||
        PyCapsule_SetName(capsule, "used_dltensor") != 0)
        return false;
    memory->release = release_plain;
    memory->owner = plain;
    return true;
}

typedef struct exported {
    union { /* first, so that the consumer's pointer leads back here */
        dl_plain plain;
        dl_versioned versioned;
    };
    int64_t extent[VLP_PY_MAX_AXES], stride[VLP_PY_MAX_AXES];
} exported;

static void free_plain(dl_plain *plain) {
    vlp_py_release(plain->owner);
    free(plain);
}

static void free_versioned(dl_versioned *versioned) {
    vlp_py_release(versioned->owner);
    free(versioned);
}

/* A consumer renames the capsule when it takes the tensor over. */
static void free_if_unused(PyObject *capsule) {
    if (PyCapsule_IsValid(capsule, PLAIN))
        free_plain(PyCapsule_GetPointer(capsule, PLAIN));
    else if (PyCapsule_IsValid(capsule, VERSIONED))
        free_versioned(PyCapsule_GetPointer(capsule, VERSIONED));
}

static int device_of(const vlp_py_memory *memory) {
    return memory->where == VLP_CUDA ? DEVICE_CUDA : DEVICE_CPU;
}

PyObject *vlp_py_dlpack_export(const vlp_py_memory *memory, PyObject *owner, bool is_versioned) {
    exported *made = malloc(sizeof *made);
    if (!made)
        return PyErr_NoMemory();
    int64_t step = 1;
    for (int axis = memory->axes - 1; axis >= 0; axis--) {
        made->extent[axis] = memory->extent[axis];
        made->stride[axis] = step;
        step *= memory->extent[axis];
    }
    const dl_tensor tensor = {.data = memory->data,
                              .device_type = device_of(memory),
                              .axes = memory->axes,
                              .code = code_of(memory->type),
                              .bits = (uint8_t)(8 * vlp_type_bytes(memory->type)),
                              .lanes = 1,
                              .extent = made->extent,
                              .stride = made->stride};
    /* Libraries for GPUs have no read-only arrays, and some refuse one. */
    const uint64_t flags = !memory->is_writable && memory->where == VLP_CPU ? FLAG_READ_ONLY : 0;
    if (is_versioned)
        made->versioned = (dl_versioned){1, 0, owner, free_versioned, flags, tensor};
    else
        made->plain = (dl_plain){tensor, owner, free_plain};
    PyObject *capsule = PyCapsule_New(made, is_versioned ? VERSIONED : PLAIN, free_if_unused);
    if (capsule)
        Py_INCREF(owner);
    else
        free(made);
    return capsule;
}

PyObject *vlp_py_dlpack_device(const vlp_py_memory *memory) {
    return Py_BuildValue("(ii)", device_of(memory), 0);
}
