/* What the two files of the extension share. */
#ifndef PLOG_PYTHON_NATIVE_H
#define PLOG_PYTHON_NATIVE_H

#define Py_LIMITED_API 0x030A0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <plog/plog.h>

/* Makes the type of events or of stages, on a base class that has no fields. The C methods must be in the derived
 * class, because Python calls those of an object's exact type faster. */
PyObject *plog_python_scope_type(PyObject *module, PyObject *arguments);

#endif
