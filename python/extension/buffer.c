#include "python/extension/buffer.h"

#include "python/extension/dlpack.h"

#include <structmember.h>

typedef struct buffer_object {
    PyObject ob_base;
    vlp_py_memory memory;
    Py_ssize_t stride[VLP_PY_MAX_AXES], bytes;
    PyObject *note;
} buffer_object;

static PyTypeObject *buffer_type;

/* The struct module's letters, by the bit of a vlp_type. */
static const char FORMATS[][2] = {"B", "H", "I", "L", "b", "h", "i", "l", "f", "d"};

vlp_py_memory vlp_py_memory_of(const vlp_array *array, vlp_backend where) {
    const vlp_shape *shape = &array->shape;
    vlp_py_memory memory = {
        .data = array->data, .axes = shape->rank, .type = shape->type, .where = where};
    for (int axis = 0; axis < shape->rank; axis++)
        memory.extent[axis] = shape->extent[axis];
    if (shape->channels > 1)
        memory.extent[memory.axes++] = shape->channels;
    return memory;
}

bool vlp_py_memory_array(const vlp_py_memory *memory, int rank, vlp_array *array) {
    const bool has_channels = rank == memory->axes - 1;
    if (rank < 1 || rank > VLP_MAX_RANK || (rank != memory->axes && !has_channels) ||
        (has_channels && memory->extent[rank] > INT32_MAX)) {
        PyErr_Format(PyExc_ValueError, "an array of %d axes does not fit here", memory->axes);
        return false;
    }
    *array = (vlp_array){memory->data,
                         {.rank = rank,
                          .channels = has_channels ? (int32_t)memory->extent[rank] : 1,
                          .type = memory->type}};
    for (int axis = 0; axis < rank; axis++)
        array->shape.extent[axis] = memory->extent[axis];
    return true;
}

static void release_memory(const vlp_py_memory *memory) {
    if (memory->release)
        memory->release(memory->owner);
}

PyObject *vlp_py_buffer_new(vlp_py_memory memory) {
    buffer_object *buffer = PyObject_New(buffer_object, buffer_type);
    if (!buffer) {
        release_memory(&memory);
        return NULL;
    }
    buffer->memory = memory;
    buffer->note = Py_NewRef(Py_None);
    buffer->bytes = (Py_ssize_t)vlp_type_bytes(memory.type);
    for (int axis = memory.axes - 1; axis >= 0; axis--) {
        buffer->stride[axis] = buffer->bytes;
        buffer->bytes *= memory.extent[axis];
    }
    return (PyObject *)buffer;
}

static const vlp_py_memory *memory_of(PyObject *self) {
    return &((buffer_object *)self)->memory;
}

const vlp_py_memory *vlp_py_buffer_memory(PyObject *buffer) {
    if (Py_IS_TYPE(buffer, buffer_type))
        return memory_of(buffer);
    PyErr_SetString(PyExc_TypeError, "a Buffer is needed");
    return NULL;
}

static void buffer_free(PyObject *self) {
    release_memory(memory_of(self));
    Py_XDECREF(((buffer_object *)self)->note);
    vlp_py_free(self);
}

/* 0 if there is none. A format with a prefix is that of swapped or unaligned numbers. */
static vlp_type type_of(const char *format) {
    static const char *const aliases[][2] = {{"?", "B"}, {"q", "l"}, {"Q", "L"}};
    for (size_t index = 0; index < sizeof aliases / sizeof *aliases; index++)
        if (strcmp(format, aliases[index][0]) == 0)
            format = aliases[index][1];
    for (size_t bit = 0; bit < sizeof FORMATS / sizeof *FORMATS; bit++)
        if (strcmp(format, FORMATS[bit]) == 0)
            return 1U << bit;
    return 0;
}

static void release_view(void *view) {
    PyBuffer_Release(view);
    free(view);
}

static bool import_view(PyObject *source, vlp_py_memory *memory) {
    Py_buffer *view = malloc(sizeof *view);
    if (!view)
        return PyErr_NoMemory() != NULL;
    if (PyObject_GetBuffer(source, view, PyBUF_RECORDS_RO) != 0) {
        free(view);
        return false;
    }
    *memory = (vlp_py_memory){.data = view->buf,
                              .axes = view->ndim,
                              .type = type_of(view->format),
                              .release = release_view,
                              .owner = view};
    if (!memory->type || view->ndim > VLP_PY_MAX_AXES || !PyBuffer_IsContiguous(view, 'C')) {
        release_view(view);
        PyErr_SetString(PyExc_BufferError, "it is no dense array of integers or reals");
        return false;
    }
    for (int axis = 0; axis < view->ndim; axis++)
        memory->extent[axis] = view->shape[axis];
    return true;
}

static PyObject *buffer_import(PyTypeObject *Py_UNUSED(type), PyObject *arguments,
                               PyObject *Py_UNUSED(keywords)) {
    PyObject *source;
    vlp_py_memory memory;
    if (!PyArg_ParseTuple(arguments, "O", &source) ||
        !(PyCapsule_CheckExact(source) ? vlp_py_dlpack_import : import_view)(source, &memory))
        return NULL;
    return vlp_py_buffer_new(memory);
}

static PyObject *buffer_at(PyObject *Py_UNUSED(type), PyObject *arguments) {
    PyObject *address, *shape, *owner;
    const char *format;
    int where, is_writable;
    if (!PyArg_ParseTuple(arguments, "OO!sipO", &address, &PyTuple_Type, &shape, &format, &where,
                          &is_writable, &owner))
        return NULL;
    if (PyTuple_Size(shape) > VLP_PY_MAX_AXES || !type_of(format))
        return PyErr_Format(PyExc_ValueError, "no array has the shape %R and the type '%s'", shape,
                            format);
    vlp_py_memory memory = {.data = PyLong_AsVoidPtr(address),
                            .axes = (int)PyTuple_Size(shape),
                            .type = type_of(format),
                            .where = where,
                            .is_writable = is_writable,
                            .release = vlp_py_release};
    for (int axis = 0; axis < memory.axes; axis++)
        memory.extent[axis] = PyLong_AsSsize_t(PyTuple_GetItem(shape, axis));
    if (PyErr_Occurred())
        return NULL;
    memory.owner = Py_NewRef(owner);
    return vlp_py_buffer_new(memory);
}

static int buffer_export(PyObject *self, Py_buffer *view, int flags) {
    buffer_object *buffer = (buffer_object *)self;
    vlp_py_memory *memory = &buffer->memory;
    if (memory->where != VLP_CPU) {
        PyErr_SetString(PyExc_BufferError, "it lies on a GPU");
        view->obj = NULL;
        return -1;
    }
    if (PyBuffer_FillInfo(view, self, memory->data, buffer->bytes, !memory->is_writable, flags))
        return -1;
    if (flags & PyBUF_ND && flags & PyBUF_FORMAT) {
        view->format = (char *)FORMATS[__builtin_ctz(memory->type)];
        view->itemsize = (Py_ssize_t)vlp_type_bytes(memory->type);
        view->ndim = memory->axes;
        view->shape = memory->extent;
        view->strides = buffer->stride;
    }
    return 0;
}

/* No work is pending on it, so the consumer's stream has nothing to wait for. */
static PyObject *buffer_dlpack(PyObject *self, PyObject *arguments, PyObject *keywords) {
    static char *names[] = {"stream", "max_version", "dl_device", "copy", NULL};
    PyObject *stream, *version = Py_None, *device = Py_None, *copy = Py_None;
    int major = 0, minor = 0;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "|$OOOO", names, &stream, &version,
                                     &device, &copy) ||
        (version != Py_None && !PyArg_Parse(version, "(ii)", &major, &minor)))
        return NULL;
    VLP_PY_OWNED *own = vlp_py_dlpack_device(memory_of(self));
    if (!own)
        return NULL;
    if (copy == Py_True || (device != Py_None && PyObject_RichCompareBool(device, own, Py_EQ) != 1))
        return PyErr_Format(PyExc_BufferError, "it makes no copies");
    return vlp_py_dlpack_export(memory_of(self), self, major >= 1);
}

static PyObject *buffer_dlpack_device(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    return vlp_py_dlpack_device(memory_of(self));
}

static PyObject *buffer_shape(PyObject *self, void *Py_UNUSED(closure)) {
    const vlp_py_memory *memory = memory_of(self);
    VLP_PY_OWNED *shape = PyTuple_New(memory->axes);
    for (int axis = 0; shape && axis < memory->axes; axis++) {
        PyObject *extent = PyLong_FromSsize_t(memory->extent[axis]);
        if (!extent || PyTuple_SetItem(shape, axis, extent) != 0)
            return NULL;
    }
    return Py_XNewRef(shape);
}

bool vlp_py_add_buffer(PyObject *module) {
    static PyMethodDef methods[] = {{"at", buffer_at, METH_VARARGS | METH_CLASS, NULL},
                                    {"__dlpack__", (PyCFunction)(void (*)(void))buffer_dlpack,
                                     METH_VARARGS | METH_KEYWORDS, NULL},
                                    {"__dlpack_device__", buffer_dlpack_device, METH_NOARGS, NULL},
                                    {0}};
    static PyMemberDef members[] = {
        {"address", T_ULONG, offsetof(buffer_object, memory.data), READONLY, NULL},
        {"type", T_UINT, offsetof(buffer_object, memory.type), READONLY, NULL},
        {"backend", T_UINT, offsetof(buffer_object, memory.where), READONLY, NULL},
        {"nbytes", T_PYSSIZET, offsetof(buffer_object, bytes), READONLY, NULL},
        {"note", T_OBJECT, offsetof(buffer_object, note), 0, NULL},
        {0}};
    static PyGetSetDef getters[] = {{.name = "shape", .get = buffer_shape}, {0}};
    static PyType_Slot slots[] = {{Py_tp_new, buffer_import},
                                  {Py_tp_dealloc, buffer_free},
                                  {Py_bf_getbuffer, buffer_export},
                                  {Py_tp_methods, methods},
                                  {Py_tp_members, members},
                                  {Py_tp_getset, getters},
                                  {0}};
    static PyType_Spec spec = {"voxloupe._core.Buffer", sizeof(buffer_object), 0,
                               Py_TPFLAGS_DEFAULT, slots};
    return (buffer_type = vlp_py_add_type(module, &spec)) != NULL;
}
