#include <Python.h>

// Makes the module _lockdown.
PyObject *init_lockdown(void);
