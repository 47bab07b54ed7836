// The module _lockdown, with which python_tests keeps the code under test from
// reaching the tests through the interpreter. It is in C because a hook written
// in Python could itself be reached.
#include "lockdown.h"

static PyObject *shared_builtins;

// Our own modules and the tests run with private copies of the builtins.
static int is_private(PyObject *frame) {
  PyObject *builtins = PyFrame_GetBuiltins((PyFrameObject *)frame);
  Py_DECREF(builtins);
  return builtins != shared_builtins;
}

static PyObject *get_variables(PyObject *frame, void *original) {
  return is_private(frame) ? PyDict_New() : ((getter)original)(frame, NULL);
}

// A test's constants are its answers.
static PyObject *get_code(PyObject *frame, void *original) {
  PyObject *code = ((getter)original)(frame, NULL);
  if (!code || !is_private(frame)) {
    return code;
  }
  PyObject *arguments[] = {code, PyTuple_New(0)};
  return PyObject_VectorcallMethod(PyUnicode_FromString("replace"), arguments, 1, Py_BuildValue("(s)", "co_consts"));
}

static int refuse_inspection(const char *event, PyObject *Py_UNUSED(arguments), void *Py_UNUSED(data)) {
  static const char *const refused[] = {"gc.get_", "sys.settrace", "sys.setprofile", "sys.monitoring", "sys.addaudithook"};
  for (size_t i = 0; i < Py_ARRAY_LENGTH(refused); i++) {
    if (!strncmp(event, refused[i], strlen(refused[i]))) {
      PyErr_Format(PyExc_PermissionError, "%s is not allowed in code under test", event);
      return -1;
    }
  }
  return 0;
}

static PyObject *engage(PyObject *Py_UNUSED(module), PyObject *builtins) {
  if (shared_builtins) {
    Py_RETURN_NONE;
  }
  shared_builtins = Py_NewRef(builtins);
  for (PyGetSetDef *attribute = PyFrame_Type.tp_getset; attribute->name; attribute++) {
    const char *name = attribute->name;
    int variables = !strcmp(name, "f_locals") || !strcmp(name, "f_globals") || !strcmp(name, "f_builtins");
    if (variables || !strcmp(name, "f_code")) {
      attribute->closure = attribute->get;
      attribute->get = variables ? get_variables : get_code;
    }
  }
  return PySys_AddAuditHook(refuse_inspection, NULL) ? NULL : Py_None;
}

PyObject *init_lockdown(void) {
  static PyMethodDef methods[] = {
      {"engage", engage, METH_O, "Forbid tracing and walking the heap, and hide frames that have other builtins than these."},
      {0},
  };
  static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "_lockdown", .m_methods = methods};
  return PyModuleDef_Init(&module);
}
