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

static bool add_type(PyObject *module, const char *name, PyMethodDef *methods) {
    PyType_Slot slots[] = {
        {Py_tp_init, __extension__(void *) initialize}, {Py_tp_methods, methods}, {Py_tp_members, members}, {0}};
    PyType_Spec spec = {name, sizeof(struct scope), 0, Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
    PyObject *type = PyType_FromSpec(&spec);
    bool is_added = type && PyObject_SetAttrString(module, strrchr(name, '.') + 1, type) == 0;
    Py_XDECREF(type);
    return is_added;
}

bool plog_python_add_scopes(PyObject *module) {
    return add_type(module, "plogperf._native.Event", event_methods) &&
           add_type(module, "plogperf._native.Stage", stage_methods);
}
