/* The objects that each hold one of libvoxloupe's handles. */
#pragma once

#include "python/extension/buffer.h"

typedef struct vlp_py_handle {
    PyObject ob_base;
    void *handle;
    void (*release)(void *handle);
} vlp_py_handle;

static inline void *vlp_py_handle_of(PyObject *self) {
    return ((vlp_py_handle *)self)->handle;
}

/* Python cannot make one of this type itself. `methods` must be static. */
PyTypeObject *vlp_py_add_handle_type(PyObject *module, const char *name, PyMethodDef *methods);
/* Takes over the handle. If that is NULL, it takes over the error and raises it. */
PyObject *vlp_py_handle_new(PyTypeObject *type, void *handle, void (*release)(void *handle),
                            voxloupe_error *error);

/* Each is vlp_py_handle_new for one type. */
PyObject *vlp_py_value_new(voxloupe_value *value, voxloupe_error *error);
PyObject *vlp_py_builder_new(voxloupe_builder *builder, voxloupe_error *error);
PyObject *vlp_py_job_new(voxloupe_job *job, voxloupe_error *error);

/* Takes over the error and raises it. With none, it gives None. */
PyObject *vlp_py_outcome(voxloupe_error *error);
/* A str, in which a file's name need not be UTF-8. NULL gives None. */
PyObject *vlp_py_text(const char *text);
/* Appends the entry, which it takes over and which may be NULL. On failure the list is dropped. */
void vlp_py_append(PyObject **list, PyObject *entry);

/* Converters for the format "O&". The structs are bytes, which are copied to be aligned. */
int vlp_py_to_value(PyObject *object, void *value);
int vlp_py_to_camera(PyObject *bytes, void *camera);
bool vlp_py_to_struct(PyObject *bytes, void *to, size_t size);

/* Frees the arrays on a GPU that Python has let go of, once no stream can be using them. */
void vlp_py_free_retired(void);

/* Runs a statement that touches nothing of Python's, while other threads may. */
#define VLP_PY_WITHOUT_GIL(statement)                                                              \
    do {                                                                                           \
        PyThreadState *thread = PyEval_SaveThread();                                               \
        statement;                                                                                 \
        PyEval_RestoreThread(thread);                                                              \
    } while (0)
