// QuickJS searches by starting its matcher at every position of a text, which is most
// of what a typical grader costs. The linker routes each search through here, to skip
// the characters that no match can start with.
#include "cutils.h"
#include "libregexp.h"

enum {
#define DEF(name, size) OP_##name,
#include "libregexp-opcode.h"
};

enum {
  PATTERN_START = 7 + 11, // past the header, and the loop that tries each position
  MOST_STEPS = 64,        // so that a large or looping pattern is given up on quickly
};

struct starts {
  uint32_t latin1[8]; // a bit for each character; any other may always start a match
  int steps;
};

static void allow(struct starts *starts, uint32_t low, uint32_t high) {
  for (uint32_t c = low; c <= high && c < 256; c++) {
    starts->latin1[c / 32] |= 1u << c % 32;
  }
}

// Adds the characters that the code at pc can take first, or returns false if it cannot tell.
static bool collect(struct starts *starts, const uint8_t *pc) {
  if (++starts->steps > MOST_STEPS) {
    return false;
  }
  switch (*pc++) {
  case OP_char:
    allow(starts, get_u16(pc), get_u16(pc));
    return true;
  case OP_range:
    for (uint32_t i = 0; i < get_u16(pc); i++) {
      allow(starts, get_u16(pc + 2 + 4 * i), get_u16(pc + 4 + 4 * i));
    }
    return true;
  case OP_line_start:
  case OP_word_boundary:
  case OP_not_word_boundary:
    return collect(starts, pc);
  case OP_save_start:
  case OP_save_end:
    return collect(starts, pc + 1);
  case OP_save_reset:
    return collect(starts, pc + 2);
  case OP_split_goto_first:
  case OP_split_next_first:
    return collect(starts, pc + 4) && collect(starts, pc + 4 + get_i32(pc));
  case OP_simple_greedy_quant: // its body's length, the fewest repeats, two more numbers, its body
    return collect(starts, pc + 16) && (get_u32(pc + 4) > 0 || collect(starts, pc + 16 + get_i32(pc)));
  default:
    return false;
  }
}

typeof(lre_exec) __real_lre_exec, __wrap_lre_exec;

int __wrap_lre_exec(uint8_t **capture, const uint8_t *code, const uint8_t *text, int index, int length, int wide, void *opaque) {
  struct starts starts = {};
  if (!(lre_get_flags(code) & (LRE_FLAG_STICKY | LRE_FLAG_IGNORECASE)) && collect(&starts, code + PATTERN_START)) {
    for (; index < length; index++) {
      uint32_t c = wide ? ((const uint16_t *)text)[index] : text[index];
      if (c >= 256 || starts.latin1[c / 32] >> c % 32 & 1) {
        break;
      }
    }
  }
  return __real_lre_exec(capture, code, text, index, length, wide, opaque);
}
