/* The Python module empty_scope, whose Scope is the least that a context manager in C can do. */
#define Py_LIMITED_API 0x030A0000
#include <Python.h>

static PyObject *enter(PyObject *self, PyObject *unused) {
    (void)unused;
    return Py_NewRef(self);
}

static PyObject *leave(PyObject *self, PyObject *const *exception, Py_ssize_t count) {
    (void)self, (void)exception, (void)count;
    Py_RETURN_NONE;
}

PyMODINIT_FUNC PyInit_empty_scope(void);
PyMODINIT_FUNC PyInit_empty_scope(void) {
    static PyMethodDef methods[] = {{"__enter__", enter, METH_NOARGS, NULL},
                                    {"__exit__", (PyCFunction)(void (*)(void))leave, METH_FASTCALL, NULL},
                                    {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "empty_scope", .m_size = -1};
    PyType_Spec spec = {"empty_scope.Scope", sizeof(PyObject), 0, Py_TPFLAGS_DEFAULT,
                        (PyType_Slot[]){{Py_tp_methods, methods}, {0}}};
    PyObject *module = PyModule_Create(&definition);
    if (module && PyModule_AddObject(module, "Scope", PyType_FromSpec(&spec)) != 0)
        Py_CLEAR(module);
    return module;
}
