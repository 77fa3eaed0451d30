/* The context managers of events and stages. They hold no state of a call, so one can recurse and serve any thread. */
#include "native.h"

#include <structmember.h>

struct scope {
    PyObject base;
    int handle;
};

static int handle_of(PyObject *self) {
    return ((struct scope *)self)->handle;
}

static int initialize(PyObject *self, PyObject *arguments, PyObject *keywords) {
    (void)keywords;
    return PyArg_ParseTuple(arguments, "i", &((struct scope *)self)->handle) ? 0 : -1;
}

static PyObject *begin_event(PyObject *self, PyObject *unused) {
    (void)unused;
    PLogAttach();
    PLogEventBegin(handle_of(self));
    Py_INCREF(self);
    return self;
}

static PyObject *end_event(PyObject *self, PyObject *const *exception, Py_ssize_t count) {
    (void)exception, (void)count;
    PLogEventEnd(handle_of(self));
    Py_RETURN_NONE;
}

static PyObject *push_stage(PyObject *self, PyObject *unused) {
    (void)unused;
    PLogAttach();
    PLogStagePush(handle_of(self));
    Py_INCREF(self);
    return self;
}

static PyObject *pop_stage(PyObject *self, PyObject *const *exception, Py_ssize_t count) {
    (void)self, (void)exception, (void)count;
    PLogStagePop();
    Py_RETURN_NONE;
}

#define FAST(function) (PyCFunction)(void (*)(void))(function), METH_FASTCALL

static PyMethodDef event_methods[] = {
    {"__enter__", begin_event, METH_NOARGS, NULL}, {"__exit__", FAST(end_event), NULL}, {0}};
static PyMethodDef stage_methods[] = {
    {"__enter__", push_stage, METH_NOARGS, NULL}, {"__exit__", FAST(pop_stage), NULL}, {0}};
static PyMemberDef members[] = {{"handle", T_INT, offsetof(struct scope, handle), READONLY, "The handle in C."}, {0}};

PyObject *plog_python_scope_type(PyObject *module, PyObject *arguments) {
    PyObject *base;
    int is_stage;
    (void)module;
    if (!PyArg_ParseTuple(arguments, "O!p", &PyType_Type, &base, &is_stage))
        return NULL;
    PyType_Slot slots[] = {{Py_tp_init, __extension__(void *) initialize},
                           {Py_tp_methods, is_stage ? stage_methods : event_methods},
                           {Py_tp_members, members},
                           {0}};
    PyType_Spec spec = {is_stage ? "plogperf.Stage" : "plogperf.Event", sizeof(struct scope), 0, Py_TPFLAGS_DEFAULT,
                        slots};
    return PyType_FromSpecWithBases(&spec, base);
}
