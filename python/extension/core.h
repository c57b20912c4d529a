/* What the files of the extension module `voxloupe._core` share. It keeps to Python's stable ABI,
 * and python/voxloupe/_core.pyi describes what it offers. */
#pragma once

#include <Python.h>

#include <voxloupe/voxloupe.h>

#include <stdlib.h>
#include <string.h>

/* A Python object that is dropped when it leaves its scope. */
#define VLP_PY_OWNED __attribute__((cleanup(vlp_py_drop))) PyObject

static inline void vlp_py_drop(PyObject **object) {
    Py_XDECREF(*object);
}

/* Makes the type and adds it to the module, which keeps it for good. NULL with an exception. */
static inline PyTypeObject *vlp_py_add_type(PyObject *module, PyType_Spec *spec) {
    VLP_PY_OWNED *type = PyType_FromSpec(spec);
    return type && PyModule_AddType(module, (PyTypeObject *)type) == 0 ? (PyTypeObject *)type
                                                                       : NULL;
}

/* The last step of a type's Py_tp_dealloc. */
static inline void vlp_py_free(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    PyObject_Free(self);
    Py_DECREF(type);
}

/* Drops a reference from any thread, with or without the GIL. */
static inline void vlp_py_release(void *object) {
    /* A daemon thread may outlive the interpreter. */
    if (!Py_IsInitialized())
        return;
    const PyGILState_STATE state = PyGILState_Ensure();
    Py_DECREF((PyObject *)object);
    PyGILState_Release(state);
}

/* Each adds one file's types and functions to the module. False with an exception. */
bool vlp_py_add_buffer(PyObject *module);
bool vlp_py_add_errors(PyObject *module);
bool vlp_py_add_value(PyObject *module);
bool vlp_py_add_builder(PyObject *module);
bool vlp_py_add_job(PyObject *module);
bool vlp_py_add_context(PyObject *module);
