// The reactor around QuickJS. It starts the interpreter, loads modules and moves
// values across the ABI; shim.js does the rest.
#include <malloc.h>
#include <stdio.h>
#include <string.h>

#include "../abi.h"
#include "quickjs.h"

// Reached before the sandbox's own limit on calls, so that it is an exception with a line.
#define STACK_SIZE (384 << 10)

static JSContext *context;
static JSValue shim, answer;
static bool refused_memory; // QuickJS may then be unable to make an error that says so

// QuickJS paces its collector by the bytes allocated, which its default allocator
// cannot measure on WebAssembly.
static void *counted_realloc(JSMallocState *state, void *old, size_t size) {
  size_t before = malloc_usable_size(old);
  void *block = size ? realloc(old, size) : (free(old), NULL);
  if (block || !size) {
    state->malloc_size += malloc_usable_size(block) - before;
  } else {
    refused_memory = true;
  }
  return block;
}

static void *counted_malloc(JSMallocState *state, size_t size) {
  void *block = malloc(size);
  refused_memory |= !block;
  state->malloc_size += malloc_usable_size(block);
  return block;
}

static void counted_free(JSMallocState *state, void *block) {
  state->malloc_size -= malloc_usable_size(block);
  free(block);
}

static size_t usable_size(const void *block) { return malloc_usable_size((void *)block); }

// Returns the text of a file, followed by a zero byte, or throws.
static char *read_file(const char *path, size_t *length) {
  FILE *file = fopen(path, "r");
  if (!file) {
    JS_ThrowReferenceError(context, "cannot load %s: only an import with a fixed name is bundled", path);
    return NULL;
  }
  fseek(file, 0, SEEK_END);
  *length = ftell(file);
  rewind(file);
  char *text = js_mallocz(context, *length + 1);
  if (text) {
    fread(text, 1, *length, file);
  }
  fclose(file);
  return text;
}

static JSValue compile_module(const char *path) {
  size_t length;
  char *source = read_file(path, &length);
  if (!source) {
    return JS_EXCEPTION;
  }
  JSValue module = JS_Eval(context, source, length, path, JS_EVAL_TYPE_MODULE | JS_EVAL_FLAG_COMPILE_ONLY);
  js_free(context, source);
  return module;
}

static JSModuleDef *load_module(JSContext *, const char *path, void *) {
  JSValue module = compile_module(path);
  return JS_IsException(module) ? NULL : JS_VALUE_GET_PTR(module);
}

static JSValue print(JSContext *, JSValueConst, int, JSValueConst *arguments) {
  size_t length;
  const char *text = JS_ToCStringLen(context, &length, arguments[0]);
  if (!text) {
    return JS_EXCEPTION;
  }
  fwrite(text, 1, length, stdout);
  fflush(stdout);
  JS_FreeCString(context, text);
  return JS_UNDEFINED;
}

static JSValue from_field(const struct field *field) {
  switch (field->kind) {
  case TEXT:
    return JS_NewStringLen(context, field->data, field->length);
  case JSON:
    return JS_ParseJSON(context, field->data, field->length, "<record>");
  default:
    return JS_UNDEFINED;
  }
}

// Runs jobs, then timers, until a promise settles or nothing is left to run.
static JSValue await(JSValue promise) {
  JSValue run_timer = JS_GetPropertyStr(context, shim, "runTimer");
  JSContext *unused;
  while (JS_PromiseState(context, promise) == JS_PROMISE_PENDING) {
    if (JS_ExecutePendingJob(JS_GetRuntime(context), &unused)) {
      continue;
    }
    JSValue ran = JS_Call(context, run_timer, JS_UNDEFINED, 0, NULL);
    if (JS_IsException(ran)) {
      return ran;
    }
    if (!JS_ToBool(context, ran)) {
      return JS_ThrowTypeError(context, "the script waits for a promise that nothing can settle");
    }
  }
  JSValue result = JS_PromiseResult(context, promise);
  return JS_PromiseState(context, promise) == JS_PROMISE_REJECTED ? JS_Throw(context, result) : result;
}

// The outcome is a score, a status and a note, an exception, or a promise of one of
// those. Nothing is freed, since the host restores all memory after a record.
static struct reply *to_reply(JSValue outcome) {
  if ((int)JS_PromiseState(context, outcome) >= 0) {
    outcome = await(outcome);
  }
  if (JS_IsException(outcome) && refused_memory) {
    return REPLY_LITERAL(REPLY_MEMORY, "out of memory");
  }
  if (JS_IsException(outcome)) {
    JSValue error = JS_GetException(context);
    outcome = JS_Call(context, JS_GetPropertyStr(context, shim, "failure"), JS_UNDEFINED, 1, &error);
  }
  double score;
  if (JS_IsNumber(outcome) && !JS_ToFloat64(context, &score, outcome)) {
    return reply_score(score);
  }
  size_t length;
  const char *note = JS_IsException(outcome) ? NULL : JS_ToCStringLen(context, &length, JS_GetPropertyUint32(context, outcome, 1));
  if (!note) {
    return REPLY_LITERAL(REPLY_ERROR, "the script threw something that cannot be described");
  }
  return reply_note(JS_VALUE_GET_INT(JS_GetPropertyUint32(context, outcome, 0)), note, length);
}

EXPORT(configure) struct reply *gradebox_configure(const struct field request[2]) {
  static const JSMallocFunctions allocator = {counted_malloc, counted_free, counted_realloc, usable_size};
  JSRuntime *runtime = JS_NewRuntime2(&allocator, NULL);
  if (!runtime || !(context = JS_NewContext(runtime))) {
    return REPLY_LITERAL(REPLY_ERROR, "QuickJS could not start: raise limits.memory");
  }
  JS_SetMaxStackSize(runtime, STACK_SIZE);
  JS_SetModuleLoaderFunc(runtime, NULL, load_module, NULL);
  JSValue module = compile_module("/lib/shim.js");
  if (JS_IsException(module) || JS_IsException(JS_EvalFunction(context, JS_DupValue(context, module)))) {
    return REPLY_LITERAL(REPLY_ERROR, "QuickJS could not start: raise limits.memory");
  }
  shim = JS_GetModuleNamespace(context, JS_VALUE_GET_PTR(module));
  JSValue arguments[] = {from_field(&request[0]), from_field(&request[1]), JS_NewCFunction(context, print, "print", 1)};
  struct reply *declaration = to_reply(JS_Call(context, JS_GetPropertyStr(context, shim, "load"), JS_UNDEFINED, 3, arguments));
  answer = JS_GetPropertyStr(context, shim, "answer");
  JS_RunGC(runtime);
  reserve_heap();
  JSMemoryUsage usage;
  JS_ComputeMemoryUsage(runtime, &usage);
  JS_SetGCThreshold(runtime, usage.malloc_size * 3 / 2 + (1 << 20)); // so that a usual record never collects
  return declaration;
}

EXPORT(grade) struct reply *gradebox_grade(const struct field request[3]) {
  JSValue fields[3];
  for (int i = 0; i < 3; i++) {
    if (JS_IsException(fields[i] = from_field(&request[i]))) {
      return to_reply(fields[i]);
    }
  }
  return to_reply(JS_Call(context, answer, JS_UNDEFINED, 3, fields));
}
