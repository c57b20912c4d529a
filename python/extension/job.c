/* `Job`: a voxloupe_job, which runs without the GIL and which Ctrl-C cancels. */
#include "python/extension/handles.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

static const double REPORT_PERIOD_S = 0.05;

static PyTypeObject *job_type;

/* Python's own handler only leaves a note, which the main thread would read after the run. So
 * another stands before it meanwhile. */
static struct sigaction python_action;
static voxloupe_job *_Atomic interruptible_job;
static atomic_int running_handlers;

static void on_interrupt(int number) {
    running_handlers++;
    voxloupe_job *job = interruptible_job;
    /* First, so that the note is there when the run ends. */
    python_action.sa_handler(number);
    if (job)
        voxloupe_job_cancel(job);
    running_handlers--;
}

/* False if a run that this one is nested in has done it, or if another library has the signal. */
static bool catch_interrupts(voxloupe_job *job) {
    if (interruptible_job || sigaction(SIGINT, NULL, &python_action) != 0 ||
        python_action.sa_flags & SA_SIGINFO || python_action.sa_handler == SIG_DFL ||
        python_action.sa_handler == SIG_IGN)
        return false;
    struct sigaction action = python_action;
    action.sa_handler = on_interrupt;
    interruptible_job = job;
    sigaction(SIGINT, &action, NULL);
    return true;
}

static void leave_interrupts(void) {
    sigaction(SIGINT, &python_action, NULL);
    interruptible_job = NULL;
    /* One on another thread may still hold the job. */
    while (running_handlers)
        sched_yield();
}

typedef struct reporter {
    PyObject *function;
    double last_s;
    PyObject *type, *exception, *traceback; /* that the function raised */
} reporter;

/* Reports are thinned out, since each waits for the GIL. */
static bool report(void *user, double fraction, const char *stage) {
    reporter *to = user;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const double now_s = (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
    if (!to->type && now_s - to->last_s >= REPORT_PERIOD_S) {
        to->last_s = now_s;
        const PyGILState_STATE state = PyGILState_Ensure();
        Py_XDECREF(PyObject_CallFunction(to->function, "dN", fraction, vlp_py_text(stage)));
        PyErr_Fetch(&to->type, &to->exception, &to->traceback);
        PyGILState_Release(state);
    }
    return !to->type;
}

static PyObject *job_run(PyObject *self, PyObject *arguments) {
    voxloupe_job *job = vlp_py_handle_of(self);
    reporter progress = {0};
    int backend, threads, is_interruptible;
    voxloupe_error *error = NULL;
    if (!PyArg_ParseTuple(arguments, "iiOp", &backend, &threads, &progress.function,
                          &is_interruptible))
        return NULL;
    if (backend >= 0 && !voxloupe_job_set_backend(job, backend, &error))
        return vlp_py_outcome(error);
    voxloupe_job_set_threads(job, (uint16_t)threads);
    voxloupe_job_set_progress(job, progress.function == Py_None ? NULL : report, &progress);
    vlp_py_free_retired();
    const bool catches = is_interruptible && catch_interrupts(job);
    const bool was_interrupted = PyErr_CheckSignals() != 0;
    if (!was_interrupted)
        VLP_PY_WITHOUT_GIL(voxloupe_job_run(job, &error));
    if (catches)
        leave_interrupts();
    if (progress.type)
        PyErr_Restore(progress.type, progress.exception, progress.traceback);
    else if (!was_interrupted && PyErr_CheckSignals() == 0)
        return vlp_py_outcome(error);
    voxloupe_error_free(error);
    return NULL;
}

static PyObject *job_set_input(PyObject *self, PyObject *arguments) {
    const char *key;
    voxloupe_value *value;
    voxloupe_error *error = NULL;
    if (!PyArg_ParseTuple(arguments, "sO&", &key, vlp_py_to_value, &value))
        return NULL;
    voxloupe_job_set_input(vlp_py_handle_of(self), key, value, &error);
    return vlp_py_outcome(error);
}

static PyObject *job_open_input(PyObject *self, PyObject *arguments) {
    const char *key, *path;
    voxloupe_error *error = NULL;
    if (!PyArg_ParseTuple(arguments, "sy", &key, &path))
        return NULL;
    VLP_PY_WITHOUT_GIL(voxloupe_job_open_input(vlp_py_handle_of(self), key, path, NULL, &error));
    return vlp_py_outcome(error);
}

static PyObject *job_set_parameter(PyObject *self, PyObject *arguments) {
    const char *key, *text;
    voxloupe_error *error = NULL;
    if (!PyArg_ParseTuple(arguments, "sy", &key, &text))
        return NULL;
    voxloupe_job_set_parameter(vlp_py_handle_of(self), key, text, &error);
    return vlp_py_outcome(error);
}

static PyObject *job_request_output(PyObject *self, PyObject *name) {
    const char *key = PyUnicode_AsUTF8AndSize(name, NULL);
    voxloupe_error *error = NULL;
    if (!key)
        return NULL;
    voxloupe_job_request_output(vlp_py_handle_of(self), key, &error);
    return vlp_py_outcome(error);
}

static PyObject *job_output(PyObject *self, PyObject *name) {
    const char *key = PyUnicode_AsUTF8AndSize(name, NULL);
    voxloupe_error *error = NULL;
    if (!key)
        return NULL;
    voxloupe_value *value = voxloupe_job_output(vlp_py_handle_of(self), key, &error);
    return vlp_py_value_new(value, error);
}

static PyObject *job_warnings(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    PyObject *texts = PyList_New(0);
    const char *text;
    for (size_t index = 0; texts && (text = voxloupe_job_warning(vlp_py_handle_of(self), index));
         index++)
        vlp_py_append(&texts, vlp_py_text(text));
    return texts;
}

static PyObject *job_report(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    const voxloupe_job *job = vlp_py_handle_of(self);
    PyObject *metrics = PyList_New(0);
    const char *key;
    double number;
    for (size_t index = 0; metrics && (key = voxloupe_job_metric(job, index, &number)); index++)
        vlp_py_append(&metrics, Py_BuildValue("sd", key, number));
    return Py_BuildValue("idN", voxloupe_job_backend(job), voxloupe_job_compute_ms(job), metrics);
}

static void release_job(void *job) {
    voxloupe_job_free(job);
}

PyObject *vlp_py_job_new(voxloupe_job *job, voxloupe_error *error) {
    return vlp_py_handle_new(job_type, job, release_job, error);
}

bool vlp_py_add_job(PyObject *module) {
    static PyMethodDef methods[] = {{"set_input", job_set_input, METH_VARARGS, NULL},
                                    {"open_input", job_open_input, METH_VARARGS, NULL},
                                    {"set_parameter", job_set_parameter, METH_VARARGS, NULL},
                                    {"request_output", job_request_output, METH_O, NULL},
                                    {"run", job_run, METH_VARARGS, NULL},
                                    {"output", job_output, METH_O, NULL},
                                    {"warnings", job_warnings, METH_NOARGS, NULL},
                                    {"report", job_report, METH_NOARGS, NULL},
                                    {0}};
    return (job_type = vlp_py_add_handle_type(module, "voxloupe._core.Job", methods)) != NULL;
}
