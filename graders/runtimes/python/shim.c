// The reactor around CPython. It starts the interpreter and moves values across
// the ABI; gradebox_shim.py does the rest.
#include <Python.h>

#include "../abi.h"
#include "lockdown.h"

// Low enough that most runaway recursion is a RecursionError before it is the sandbox's
// trap, and high enough for a cached function to reach Python's usual depth of 1,000.
#define C_RECURSION_LIMIT 3400

static PyObject *answer; // what gradebox_shim.load returned

static int start_python(void) {
  PyPreConfig preconfig;
  PyPreConfig_InitIsolatedConfig(&preconfig);
  preconfig.utf8_mode = 1;
  if (PyStatus_Exception(Py_PreInitialize(&preconfig)) || PyImport_AppendInittab("_lockdown", init_lockdown)) {
    return -1;
  }
  PyConfig config;
  PyConfig_InitIsolatedConfig(&config);
  config.isolated = 0; // which would force a random hash seed
  config.use_hash_seed = 1;
  config.hash_seed = 0;
  config.buffered_stdio = 0; // nothing flushes at the end of a record
  config.site_import = 0;
  config.write_bytecode = 0;
  config.home = L"/";
  config.module_search_paths_set = 1;
  PyWideStringList_Append(&config.module_search_paths, L"/lib/python313.zip");
  if (PyStatus_Exception(Py_InitializeFromConfig(&config))) {
    return -1;
  }
  PyThreadState_Get()->c_recursion_remaining = C_RECURSION_LIMIT;
  return 0;
}

// A text becomes a str, other JSON stays bytes, and an absent field is None.
static PyObject *from_field(const struct field *field) {
  switch (field->kind) {
  case TEXT:
    return PyUnicode_DecodeUTF8(field->data, field->length, "replace");
  case JSON:
    return PyBytes_FromStringAndSize(field->data, field->length);
  default:
    return Py_None;
  }
}

// The outcome is a score, or a status and a note. Nothing is freed, here or
// elsewhere, since the host restores all memory after a record.
static struct reply *to_reply(PyObject *outcome) {
  if (outcome && PyFloat_CheckExact(outcome)) {
    return reply_score(PyFloat_AS_DOUBLE(outcome));
  }
  int status;
  const char *note;
  Py_ssize_t length;
  if (outcome && PyArg_ParseTuple(outcome, "iy#", &status, &note, &length)) {
    return reply_note(status, note, length);
  }
  if (PyErr_ExceptionMatches(PyExc_MemoryError)) {
    return REPLY_LITERAL(REPLY_MEMORY, "MemoryError");
  }
  return REPLY_LITERAL(REPLY_ERROR, "Python raised an exception that cannot be described");
}

EXPORT(configure) struct reply *gradebox_configure(const struct field request[2]) {
  PyObject *shim = start_python() ? NULL : PyImport_ImportModule("gradebox_shim");
  if (!shim) {
    return REPLY_LITERAL(REPLY_ERROR, "Python could not start: raise limits.memory");
  }
  PyObject *loaded = PyObject_CallMethod(shim, "load", "OO", from_field(&request[0]), from_field(&request[1]));
  if (!loaded) {
    return to_reply(NULL);
  }
  answer = PyTuple_GET_ITEM(loaded, 0);
  reserve_heap();
  return to_reply(PyTuple_GET_ITEM(loaded, 1));
}

EXPORT(grade) struct reply *gradebox_grade(const struct field request[3]) {
  PyObject *fields[3];
  for (int i = 0; i < 3; i++) {
    if (!(fields[i] = from_field(&request[i]))) {
      return to_reply(NULL);
    }
  }
  return to_reply(PyObject_Vectorcall(answer, fields, 3, NULL));
}
