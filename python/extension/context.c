/* `Context`: a voxloupe_context, which lists declarations and makes values, builders and jobs. */
#include "python/extension/handles.h"

#include <omp.h>

enum { PALETTE_BYTES = 256 * 3 };

static PyTypeObject *context_type;

static void release_context(void *context) {
    voxloupe_context_unref(context);
}

static PyObject *new_context(PyObject *Py_UNUSED(module), PyObject *arguments) {
    voxloupe_context_options options = {.size = sizeof options};
    Py_ssize_t memory_limit;
    const char *plugin_path;
    int in_process;
    if (!PyArg_ParseTuple(arguments, "nydpy", &memory_limit, &plugin_path, &options.hang_after_s,
                          &in_process, &options.python))
        return NULL;
    options.memory_limit = (size_t)memory_limit;
    options.plugin_path = plugin_path;
    options.in_process = in_process;
    voxloupe_context *context;
    VLP_PY_WITHOUT_GIL(context = voxloupe_context_new(&options));
    return vlp_py_handle_new(context_type, context, release_context, NULL);
}

static PyObject *context_warnings(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    PyObject *texts = PyList_New(0);
    const char *text;
    for (size_t index = 0;
         texts && (text = voxloupe_context_warning(vlp_py_handle_of(self), index)); index++)
        vlp_py_append(&texts, vlp_py_text(text));
    return texts;
}

static PyObject *describe_ports(const voxloupe_operation *operation,
                                const vlp_port *(*port_at)(const voxloupe_operation *, size_t)) {
    PyObject *ports = PyList_New(0);
    const vlp_port *port;
    for (size_t index = 0; ports && (port = port_at(operation, index)); index++)
        vlp_py_append(&ports, Py_BuildValue("szzII", port->key, port->help, port->unit, port->kinds,
                                            port->flags));
    return ports;
}

static PyObject *describe_parameters(const voxloupe_operation *operation) {
    PyObject *parameters = PyList_New(0);
    const vlp_parameter *at;
    for (size_t index = 0; parameters && (at = voxloupe_operation_parameter(operation, index));
         index++)
        vlp_py_append(&parameters,
                      Py_BuildValue("szzzzddII", at->key, at->help, at->unit, at->initial,
                                    at->choices, at->minimum, at->maximum, at->type, at->flags));
    return parameters;
}

static PyObject *context_operations(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    PyObject *operations = PyList_New(0);
    const voxloupe_operation *at;
    for (size_t index = 0;
         operations && (at = voxloupe_context_operation(vlp_py_handle_of(self), index)); index++)
        vlp_py_append(&operations, Py_BuildValue("szNNN", voxloupe_operation_name(at),
                                                 voxloupe_operation_summary(at),
                                                 describe_ports(at, voxloupe_operation_input),
                                                 describe_ports(at, voxloupe_operation_output),
                                                 describe_parameters(at)));
    return operations;
}

static PyObject *context_cuda_stream(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    voxloupe_error *error = NULL;
    void *stream;
    VLP_PY_WITHOUT_GIL(stream = voxloupe_context_cuda_stream(vlp_py_handle_of(self), &error));
    return error ? vlp_py_outcome(error) : PyLong_FromVoidPtr(stream);
}

static PyObject *context_job(PyObject *self, PyObject *name) {
    const char *operation = PyUnicode_AsUTF8AndSize(name, NULL);
    voxloupe_error *error = NULL;
    if (!operation)
        return NULL;
    voxloupe_job *job = voxloupe_job_new(vlp_py_handle_of(self), operation, &error);
    return vlp_py_job_new(job, error);
}

static PyObject *context_builder(PyObject *self, PyObject *arguments) {
    unsigned kind;
    const char *name;
    voxloupe_error *error = NULL;
    if (!PyArg_ParseTuple(arguments, "Is", &kind, &name))
        return NULL;
    voxloupe_builder *builder = voxloupe_builder_new(vlp_py_handle_of(self), kind, name, &error);
    return vlp_py_builder_new(builder, error);
}

/* For the format "O&": bytes, or None for NULL. */
static int to_optional_text(PyObject *bytes, void *text) {
    return bytes == Py_None || PyBytes_AsStringAndSize(bytes, text, NULL) == 0;
}

static PyObject *context_open(PyObject *self, PyObject *arguments) {
    const char *path;
    unsigned kinds;
    voxloupe_open_options options = {.size = sizeof options};
    if (!PyArg_ParseTuple(arguments, "yIO&O&O&O&O&dd", &path, &kinds, to_optional_text,
                          &options.only, to_optional_text, &options.except, to_optional_text,
                          &options.masks, to_optional_text, &options.positions, to_optional_text,
                          &options.control, &options.depth_scale, &options.disparity_scale))
        return NULL;
    voxloupe_error *error = NULL;
    voxloupe_value *value;
    VLP_PY_WITHOUT_GIL(
        value = voxloupe_value_open(vlp_py_handle_of(self), path, kinds, &options, &error));
    return vlp_py_value_new(value, error);
}

static PyObject *context_table(PyObject *self, PyObject *json) {
    const char *rows = PyUnicode_AsUTF8AndSize(json, NULL);
    voxloupe_error *error = NULL;
    if (!rows)
        return NULL;
    voxloupe_value *value = voxloupe_value_of_json(vlp_py_handle_of(self), rows, &error);
    return vlp_py_value_new(value, error);
}

static PyObject *context_rig(PyObject *self, PyObject *arguments) {
    vlp_camera left, right;
    voxloupe_error *error = NULL;
    if (!PyArg_ParseTuple(arguments, "O&O&", vlp_py_to_camera, &left, vlp_py_to_camera, &right))
        return NULL;
    voxloupe_value *value = voxloupe_value_of_rig(vlp_py_handle_of(self), &left, &right, &error);
    return vlp_py_value_new(value, error);
}

static PyObject *context_voxels(PyObject *self, PyObject *arguments) {
    PyObject *buffer, *colours;
    double origin[3], edge;
    if (!PyArg_ParseTuple(arguments, "OO(ddd)d", &buffer, &colours, &origin[0], &origin[1],
                          &origin[2], &edge))
        return NULL;
    const vlp_py_memory *memory = vlp_py_buffer_memory(buffer);
    vlp_array voxels;
    uint8_t palette[PALETTE_BYTES];
    if (!memory || !vlp_py_memory_array(memory, memory->axes, &voxels) ||
        (colours != Py_None && !vlp_py_to_struct(colours, palette, sizeof palette)))
        return NULL;
    voxloupe_error *error = NULL;
    voxloupe_value *value;
    VLP_PY_WITHOUT_GIL(value = voxloupe_value_of_voxels(vlp_py_handle_of(self), &voxels,
                                                        colours != Py_None ? palette : NULL, origin,
                                                        edge, &error));
    return vlp_py_value_new(value, error);
}

static PyObject *free_retired(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing)) {
    vlp_py_free_retired();
    Py_RETURN_NONE;
}

static PyObject *end_threads(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing)) {
    omp_pause_resource_all(omp_pause_soft);
    Py_RETURN_NONE;
}

bool vlp_py_add_context(PyObject *module) {
    static PyMethodDef functions[] = {{"new_context", new_context, METH_VARARGS, NULL},
                                      {"free_retired", free_retired, METH_NOARGS, NULL},
                                      {"end_threads", end_threads, METH_NOARGS, NULL},
                                      {0}};
    static PyMethodDef methods[] = {{"warnings", context_warnings, METH_NOARGS, NULL},
                                    {"operations", context_operations, METH_NOARGS, NULL},
                                    {"cuda_stream", context_cuda_stream, METH_NOARGS, NULL},
                                    {"job", context_job, METH_O, NULL},
                                    {"builder", context_builder, METH_VARARGS, NULL},
                                    {"open", context_open, METH_VARARGS, NULL},
                                    {"table", context_table, METH_O, NULL},
                                    {"rig", context_rig, METH_VARARGS, NULL},
                                    {"voxels", context_voxels, METH_VARARGS, NULL},
                                    {0}};
    context_type = vlp_py_add_handle_type(module, "voxloupe._core.Context", methods);
    return context_type && PyModule_AddFunctions(module, functions) == 0;
}
