#include "python/extension/handles.h"

/* By voxloupe_code. */
static PyObject *exceptions[VOXLOUPE_CANCELLED + 1];

static void handle_free(PyObject *self) {
    const vlp_py_handle *object = (vlp_py_handle *)self;
    object->release(object->handle);
    vlp_py_free(self);
}

PyTypeObject *vlp_py_add_handle_type(PyObject *module, const char *name, PyMethodDef *methods) {
    PyType_Slot slots[] = {{Py_tp_dealloc, handle_free}, {Py_tp_methods, methods}, {0}};
    PyType_Spec spec = {name, sizeof(vlp_py_handle), 0,
                        Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
    return vlp_py_add_type(module, &spec);
}

PyObject *vlp_py_handle_new(PyTypeObject *type, void *handle, void (*release)(void *handle),
                            voxloupe_error *error) {
    if (!handle)
        return vlp_py_outcome(error);
    vlp_py_handle *object = PyObject_New(vlp_py_handle, type);
    if (!object) {
        release(handle);
        return NULL;
    }
    object->handle = handle;
    object->release = release;
    return (PyObject *)object;
}

PyObject *vlp_py_text(const char *text) {
    return text ? PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "surrogateescape")
                : Py_NewRef(Py_None);
}

PyObject *vlp_py_outcome(voxloupe_error *error) {
    if (!error)
        Py_RETURN_NONE;
    VLP_PY_OWNED *message = vlp_py_text(voxloupe_error_message(error));
    if (message)
        PyErr_SetObject(exceptions[voxloupe_error_code(error)], message);
    voxloupe_error_free(error);
    return NULL;
}

void vlp_py_append(PyObject **list, PyObject *entry) {
    if (*list && (!entry || PyList_Append(*list, entry) != 0))
        Py_CLEAR(*list);
    Py_XDECREF(entry);
}

bool vlp_py_to_struct(PyObject *bytes, void *to, size_t size) {
    const char *from = PyBytes_AsString(bytes);
    if (from && (size_t)PyBytes_Size(bytes) == size)
        return memcpy(to, from, size) != NULL;
    if (from)
        PyErr_Format(PyExc_ValueError, "the struct has %zu bytes", size);
    return false;
}

int vlp_py_to_camera(PyObject *bytes, void *camera) {
    return vlp_py_to_struct(bytes, camera, sizeof(vlp_camera));
}

static bool add_error(PyObject *module, voxloupe_code code, const char *name, PyObject *base,
                      const char *help) {
    exceptions[code] = PyErr_NewExceptionWithDoc(name, help, base, NULL);
    return PyModule_AddObjectRef(module, strchr(name, '.') + 1, exceptions[code]) == 0;
}

bool vlp_py_add_errors(PyObject *module) {
    return add_error(module, VOXLOUPE_FAILED, "voxloupe.Error", PyExc_ValueError,
                     "A file, the data, a device or a plugin is at fault.") &&
           add_error(module, VOXLOUPE_USAGE, "voxloupe.UsageError", exceptions[VOXLOUPE_FAILED],
                     "The call is at fault, as with a parameter out of its range.") &&
           add_error(module, VOXLOUPE_CANCELLED, "voxloupe.Cancelled", PyExc_RuntimeError,
                     "An operation stopped itself before it was done.");
}
