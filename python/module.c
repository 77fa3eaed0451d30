/* PLog's calls for the package plogperf. As in C, a misused call prints a warning and the program goes on. */
#include "native.h"

#include <dlfcn.h>

/* Defines a function that has the given variables, parses its arguments into them, and returns `result`. */
#define FUNCTION(name, variables, parsing, result)                                                                     \
    static PyObject *name(PyObject *module, PyObject *arguments) {                                                     \
        variables;                                                                                                     \
        (void)module;                                                                                                  \
        return PARSE parsing ? (result) : NULL;                                                                        \
    }
#define PARSE(...) PyArg_ParseTuple(arguments, __VA_ARGS__)
#define IN_A_RUN(call) (PLogAttach(), done(call))

static PyObject *done(PLogErr error) {
    (void)error;
    Py_RETURN_NONE;
}

static PyObject *register_event(const char *name, const char *class_name, PLogKind kind) {
    PLogClass event_class = PLOG_CLASS_NONE;
    PLogEvent event;
    if (*class_name)
        PLogClassRegister(class_name, &event_class);
    if (PLogEventRegister(name, event_class, &event) == PLOG_SUCCESS && kind >= 0)
        PLogEventSetKind(event, kind);
    return PyLong_FromLong(event);
}

static PyObject *option_named(const char *name) {
    const char *value;
    if (PLogGetOption(name, &value) == PLOG_ERR_NOT_FOUND)
        return PyErr_Format(PyExc_KeyError, "PLog has no option %s", name);
    return PyUnicode_DecodeFSDefault(value);
}

/* Other Python threads run while this one waits for the other ranks. */
static PyObject *reduced(PLogStage stage, PLogEvent event, PLogMetric metric) {
    PLogStatistic over;
    PLogAttach();
    PyThreadState *state = PyEval_SaveThread();
    PLogEventReduce(stage, event, metric, &over);
    PyEval_RestoreThread(state);
    return Py_BuildValue("dddii", over.min, over.mean, over.max, over.min_rank, over.max_rank);
}

static PLogErr report(const char *spec) {
    PLogViewer viewer = NULL;
    PLogViewerCreate(spec, &viewer);
    PyThreadState *state = PyEval_SaveThread();
    PLogView(viewer);
    PyEval_RestoreThread(state);
    return PLogViewerDestroy(&viewer);
}

/* The extension is built without MPI's header. */
static bool has_running_mpi(void) {
    int (*ask[2])(int *) = {NULL, NULL};
    int started = 0, finished = 0;
    void *found[] = {dlsym(RTLD_DEFAULT, "PMPI_Initialized"), dlsym(RTLD_DEFAULT, "PMPI_Finalized")};
    memcpy(ask, found, sizeof ask);
    return ask[0] && ask[1] && !ask[0](&started) && !ask[1](&finished) && started && !finished;
}

/* clang-format off */
FUNCTION(mpi_is_running, (void)0, (""), PyBool_FromLong(has_running_mpi()))
FUNCTION(is_active, bool active, (""), (PLogIsActive(&active), PyBool_FromLong(active)))
FUNCTION(finalize, (void)0, (""), done(PLogFinalize()))
FUNCTION(attach, (void)0, (""), done(PLogAttach()))
FUNCTION(version, (void)0, (""), PyUnicode_FromString(PLogVersion()))
FUNCTION(set_option, const char *name; const char *value, ("sz", &name, &value), done(PLogSetOption(name, value)))
FUNCTION(get_option, const char *name, ("s", &name), (PLogAttach(), option_named(name)))
FUNCTION(set_info, const char *key; const char *value, ("ss", &key, &value), IN_A_RUN(PLogSetInfo(key, value)))
FUNCTION(add_elements, long long count, ("L", &count), IN_A_RUN(PLogAddElements(count)))
FUNCTION(pause_recording, (void)0, (""), IN_A_RUN(PLogPause()))
FUNCTION(resume_recording, (void)0, (""), done(PLogResume()))
FUNCTION(reset, (void)0, (""), IN_A_RUN(PLogReset()))
FUNCTION(view, const char *spec, ("s", &spec), IN_A_RUN(report(spec)))
FUNCTION(stage_handle, const char *name; PLogStage stage, ("s", &name),
         (PLogStageRegister(name, &stage), PyLong_FromLong(stage)))
FUNCTION(event_handle, const char *name; const char *owner; int kind, ("ssi", &name, &owner, &kind),
         register_event(name, owner, kind))
FUNCTION(set_event_active, int event; int active, ("ip", &event, &active),
         done(active ? PLogEventActivate(event) : PLogEventDeactivate(event)))
FUNCTION(stage_metric, int stage; int metric; double value, ("ii", &stage, &metric),
         (PLogStageGetMetric(stage, metric, &value), PyFloat_FromDouble(value)))
FUNCTION(event_metric, int stage; int event; int metric; double value, ("iii", &stage, &event, &metric),
         (PLogEventGetMetric(stage, event, metric, &value), PyFloat_FromDouble(value)))
FUNCTION(event_reduce, int stage; int event; int metric, ("iii", &stage, &event, &metric), reduced(stage, event, metric))
FUNCTION(span_begin, int event; PLogSpan span, ("i", &event),
         (PLogAttach(), PLogSpanBegin(event, &span), PyLong_FromLongLong(span)))
FUNCTION(span_end, long long span, ("L", &span), done(PLogSpanEnd(span)))
FUNCTION(step_begin, (void)0, (""), IN_A_RUN(PLogStepBegin()))
FUNCTION(step_end, (void)0, (""), done(PLogStepEnd()))
FUNCTION(step_number, long long number, ("L", &number), IN_A_RUN(PLogStepSetNumber(number)))
FUNCTION(step_value, const char *name; double value, ("sd", &name, &value), IN_A_RUN(PLogStepValue(name, value)))
FUNCTION(flops, double amount, ("d", &amount), IN_A_RUN(PLogFlops(amount)))
FUNCTION(quantity, double amount, ("d", &amount), IN_A_RUN(PLogQuantity(amount)))
FUNCTION(gpu_time, double seconds, ("d", &seconds), IN_A_RUN(PLogGpuTimeAdd(seconds)))
/* clang-format on */

#define ROW(name, help)                                                                                                \
    { #name, name, METH_VARARGS, help }

static PyMethodDef functions[] = {ROW(attach, "Starts the run now, unless it has begun."),
                                  {"scope_type", plog_python_scope_type, METH_VARARGS, NULL},
                                  ROW(version, NULL),
                                  ROW(mpi_is_running, NULL),
                                  ROW(is_active, NULL),
                                  ROW(finalize, NULL),
                                  ROW(set_option, NULL),
                                  ROW(get_option, "Returns an option's value as text."),
                                  ROW(set_info, "Adds a key and its value to the report's header."),
                                  ROW(add_elements, "Adds to this rank's share of the problem size."),
                                  ROW(pause_recording, NULL),
                                  ROW(resume_recording, NULL),
                                  ROW(reset, "Sets every metric of this rank to zero."),
                                  ROW(view, NULL),
                                  ROW(stage_handle, NULL),
                                  ROW(event_handle, NULL),
                                  ROW(set_event_active, NULL),
                                  ROW(stage_metric, NULL),
                                  ROW(event_metric, NULL),
                                  ROW(event_reduce, NULL),
                                  ROW(span_begin, NULL),
                                  ROW(span_end, NULL),
                                  ROW(step_begin, NULL),
                                  ROW(step_end, NULL),
                                  ROW(step_number, NULL),
                                  ROW(step_value, "Keeps a named value, such as dt, with the step's history."),
                                  ROW(flops, "Adds floating-point operations to the open event."),
                                  ROW(quantity, "Adds to the open event's own quantity, such as iterations."),
                                  ROW(gpu_time, "Adds seconds of device time to the open event."),
                                  {0}};

PyMODINIT_FUNC PyInit__native(void); /* NOLINT(bugprone-reserved-identifier): Python chooses this name. */
PyMODINIT_FUNC PyInit__native(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "plogperf._native", .m_size = -1,
                                     .m_methods = functions};
    return PyModule_Create(&definition);
}
