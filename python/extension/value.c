/* `Value`: a voxloupe_value, whose parts are read as Buffers. */
#include "python/extension/handles.h"

static PyTypeObject *value_type;

/* A consumer lets go of a CUDA array while its own stream may still be at work on it, and the pool
 * would hand the memory to the next run. So such a view waits here. The GIL guards the list. */
typedef struct retired_view {
    const vlp_array *view;
    struct retired_view *next;
} retired_view;

static retired_view *retired;

static void retire(void *owner) {
    retired_view *entry = owner;
    entry->next = retired;
    retired = entry;
}

void vlp_py_free_retired(void) {
    retired_view *entry = retired;
    retired = NULL;
    if (entry)
        VLP_PY_WITHOUT_GIL(voxloupe_cuda_wait());
    while (entry) {
        retired_view *next = entry->next;
        voxloupe_view_free(entry->view);
        free(entry);
        entry = next;
    }
}

static void release_view(void *view) {
    voxloupe_view_free(view);
}

static void release_value(void *value) {
    voxloupe_value_unref(value);
}

PyObject *vlp_py_value_new(voxloupe_value *value, voxloupe_error *error) {
    return vlp_py_handle_new(value_type, value, release_value, error);
}

int vlp_py_to_value(PyObject *object, void *value) {
    if (!Py_IS_TYPE(object, value_type)) {
        PyErr_SetString(PyExc_TypeError, "a Value is needed");
        return 0;
    }
    *(voxloupe_value **)value = vlp_py_handle_of(object);
    return 1;
}

static PyObject *value_kind(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    return PyLong_FromLong(voxloupe_value_kind(vlp_py_handle_of(self)));
}

static PyObject *value_count(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    return PyLong_FromLongLong(voxloupe_value_count(vlp_py_handle_of(self)));
}

static PyObject *value_parts(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    PyObject *names = PyList_New(0);
    for (const char *const *part = voxloupe_value_parts(vlp_py_handle_of(self)); names && *part;
         part++)
        vlp_py_append(&names, vlp_py_text(*part));
    return names;
}

static PyObject *value_warnings(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    PyObject *texts = PyList_New(0);
    const char *text;
    for (size_t index = 0; texts && (text = voxloupe_value_warning(vlp_py_handle_of(self), index));
         index++)
        vlp_py_append(&texts, vlp_py_text(text));
    return texts;
}

static PyObject *value_has(PyObject *self, PyObject *arguments) {
    long long item;
    const char *part;
    bool has;
    if (!PyArg_ParseTuple(arguments, "Lz", &item, &part))
        return NULL;
    VLP_PY_WITHOUT_GIL(has = voxloupe_value_has(vlp_py_handle_of(self), item, part));
    return PyBool_FromLong(has);
}

static PyObject *value_read(PyObject *self, PyObject *arguments) {
    long long item;
    const char *part;
    int where = VLP_CPU, is_writable = false;
    if (!PyArg_ParseTuple(arguments, "Lz|ip", &item, &part, &where, &is_writable))
        return NULL;
    voxloupe_error *error = NULL;
    const vlp_array *view;
    VLP_PY_WITHOUT_GIL(view =
                           voxloupe_value_view(vlp_py_handle_of(self), item, part, where, &error));
    if (!view)
        return vlp_py_outcome(error);
    vlp_py_memory memory = vlp_py_memory_of(view, where);
    memory.is_writable = is_writable;
    memory.release = where == VLP_CPU ? release_view : retire;
    memory.owner = (void *)view;
    if (where != VLP_CPU) {
        retired_view *entry = malloc(sizeof *entry);
        if (!entry) {
            voxloupe_view_free(view);
            return PyErr_NoMemory();
        }
        entry->view = view;
        memory.owner = entry;
    }
    return vlp_py_buffer_new(memory);
}

static PyObject *struct_bytes(const void *from, size_t size) {
    return from ? PyBytes_FromStringAndSize(from, (Py_ssize_t)size)
                : PyErr_Format(PyExc_IndexError, "the value has no such item");
}

static PyObject *value_camera(PyObject *self, PyObject *item) {
    return struct_bytes(voxloupe_value_camera(vlp_py_handle_of(self), PyLong_AsLongLong(item)),
                        sizeof(vlp_camera));
}

static PyObject *value_block(PyObject *self, PyObject *item) {
    return struct_bytes(voxloupe_value_block(vlp_py_handle_of(self), PyLong_AsLongLong(item)),
                        sizeof(vlp_block));
}

static PyObject *value_name(PyObject *self, PyObject *item) {
    const char *name = voxloupe_value_view_name(vlp_py_handle_of(self), PyLong_AsLongLong(item));
    return name ? vlp_py_text(name) : PyErr_Format(PyExc_IndexError, "the value has no such view");
}

static PyObject *value_remembered(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    return vlp_py_value_new(voxloupe_value_remembered(vlp_py_handle_of(self)), NULL);
}

static PyObject *value_placement(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    vlp_placement placement = {.size = sizeof placement};
    voxloupe_value_placement(vlp_py_handle_of(self), &placement);
    return struct_bytes(&placement, sizeof placement);
}

static PyObject *value_json(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    char *json = voxloupe_value_json(vlp_py_handle_of(self));
    PyObject *text = vlp_py_text(json);
    free(json);
    return text;
}

static PyObject *value_save(PyObject *self, PyObject *arguments) {
    const char *path;
    voxloupe_error *error = NULL;
    if (!PyArg_ParseTuple(arguments, "y", &path))
        return NULL;
    VLP_PY_WITHOUT_GIL(voxloupe_value_save(vlp_py_handle_of(self), 0, path, &error));
    return vlp_py_outcome(error);
}

bool vlp_py_add_value(PyObject *module) {
    static PyMethodDef methods[] = {{"kind", value_kind, METH_NOARGS, NULL},
                                    {"count", value_count, METH_NOARGS, NULL},
                                    {"parts", value_parts, METH_NOARGS, NULL},
                                    {"warnings", value_warnings, METH_NOARGS, NULL},
                                    {"has", value_has, METH_VARARGS, NULL},
                                    {"read", value_read, METH_VARARGS, NULL},
                                    {"camera", value_camera, METH_O, NULL},
                                    {"block", value_block, METH_O, NULL},
                                    {"name", value_name, METH_O, NULL},
                                    {"remembered", value_remembered, METH_NOARGS, NULL},
                                    {"placement", value_placement, METH_NOARGS, NULL},
                                    {"json", value_json, METH_NOARGS, NULL},
                                    {"save", value_save, METH_VARARGS, NULL},
                                    {0}};
    return (value_type = vlp_py_add_handle_type(module, "voxloupe._core.Value", methods)) != NULL;
}
