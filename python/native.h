/* What the two files of the extension share. */
#ifndef PLOG_PYTHON_NATIVE_H
#define PLOG_PYTHON_NATIVE_H

#define Py_LIMITED_API 0x030A0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <plog/plog.h>

/* Adds the types Event and Stage. Returns false with an exception set. */
bool plog_python_add_scopes(PyObject *module);

#endif
