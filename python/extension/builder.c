/* `Builder`: a voxloupe_builder, whose parts are given as Buffers. */
#include "python/extension/handles.h"

static PyTypeObject *builder_type;

static void release_builder(void *builder) {
    voxloupe_builder_free(builder);
}

PyObject *vlp_py_builder_new(voxloupe_builder *builder, voxloupe_error *error) {
    return vlp_py_handle_new(builder_type, builder, release_builder, error);
}

static PyObject *builder_add_view(PyObject *self, PyObject *arguments) {
    const char *name;
    vlp_camera camera;
    voxloupe_error *error = NULL;
    if (!PyArg_ParseTuple(arguments, "sO&", &name, vlp_py_to_camera, &camera))
        return NULL;
    voxloupe_builder_add_view(vlp_py_handle_of(self), name, &camera, &error);
    return vlp_py_outcome(error);
}

static PyObject *builder_copy_view(PyObject *self, PyObject *arguments) {
    voxloupe_value *set;
    long long item;
    vlp_camera camera = {0};
    voxloupe_error *error = NULL;
    if (!PyArg_ParseTuple(arguments, "O&L|O&", vlp_py_to_value, &set, &item, vlp_py_to_camera,
                          &camera))
        return NULL;
    voxloupe_builder_copy_view(vlp_py_handle_of(self), set, item, camera.size ? &camera : NULL,
                               &error);
    return vlp_py_outcome(error);
}

static PyObject *builder_add_block(PyObject *self, PyObject *bytes) {
    vlp_block block;
    voxloupe_error *error = NULL;
    if (!vlp_py_to_struct(bytes, &block, sizeof block))
        return NULL;
    voxloupe_builder_add_block(vlp_py_handle_of(self), &block, &error);
    return vlp_py_outcome(error);
}

static PyObject *builder_set_part(PyObject *self, PyObject *arguments) {
    long long item;
    const char *part;
    PyObject *buffer;
    int rank;
    if (!PyArg_ParseTuple(arguments, "LzOi", &item, &part, &buffer, &rank))
        return NULL;
    const vlp_py_memory *memory = vlp_py_buffer_memory(buffer);
    vlp_array array;
    if (!memory || !vlp_py_memory_array(memory, rank, &array))
        return NULL;
    voxloupe_error *error = NULL;
    voxloupe_builder_wrap(vlp_py_handle_of(self), item, part, &array, memory->where, vlp_py_release,
                          Py_NewRef(buffer), &error);
    return vlp_py_outcome(error);
}

static PyObject *builder_place(PyObject *self, PyObject *bytes) {
    vlp_placement placement;
    voxloupe_error *error = NULL;
    if (!vlp_py_to_struct(bytes, &placement, sizeof placement))
        return NULL;
    voxloupe_builder_place(vlp_py_handle_of(self), &placement, &error);
    return vlp_py_outcome(error);
}

static PyObject *builder_finish(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    voxloupe_error *error = NULL;
    voxloupe_value *value;
    VLP_PY_WITHOUT_GIL(value = voxloupe_builder_finish(vlp_py_handle_of(self), &error));
    return vlp_py_value_new(value, error);
}

bool vlp_py_add_builder(PyObject *module) {
    static PyMethodDef methods[] = {{"add_view", builder_add_view, METH_VARARGS, NULL},
                                    {"copy_view", builder_copy_view, METH_VARARGS, NULL},
                                    {"add_block", builder_add_block, METH_O, NULL},
                                    {"set_part", builder_set_part, METH_VARARGS, NULL},
                                    {"place", builder_place, METH_O, NULL},
                                    {"finish", builder_finish, METH_NOARGS, NULL},
                                    {0}};
    builder_type = vlp_py_add_handle_type(module, "voxloupe._core.Builder", methods);
    return builder_type != NULL;
}
