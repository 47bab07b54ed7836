// The reactor ABI (docs/abi.md), as both interpreters' shims use it.
#include <stdint.h>
#include <stdlib.h>

#define EXPORT(name) __attribute__((export_name("gradebox_v1_" #name)))

enum kind { ABSENT, TEXT, JSON };
enum status { REPLY_OK, REPLY_ERROR, REPLY_ABSENT, REPLY_JSON, REPLY_MEMORY };

struct field {
  enum kind kind;
  const char *data; // followed by a zero byte
  uint32_t length;
};

struct reply {
  enum status status;
  uint32_t flags;
  double score;
  const char *note;
  uint32_t note_length;
  uint32_t parts_and_counts[4];
};

static struct reply reply;

static struct reply *reply_score(double score) {
  reply = (struct reply){.status = REPLY_OK, .score = score};
  return &reply;
}

static struct reply *reply_note(enum status status, const char *note, size_t length) {
  reply = (struct reply){.status = status, .note = note, .note_length = length};
  return &reply;
}

#define REPLY_LITERAL(status, text) reply_note(status, text, sizeof(text) - 1)

// Memory that has not been grown by the snapshot is grown again for every record.
static void reserve_heap(void) {
  void *volatile headroom = malloc(2 << 20);
  free(headroom);
}

EXPORT(alloc) void *gradebox_alloc(uint32_t size) { return malloc(size); }
