/*
 * Wiping the stack. No scheme wipes its locals one by one, which would miss what the compiler
 * spills. It notes how deep it went, and the public call above it then zeroes all of that.
 */
#pragma once

#include "base/ct.h"

#include <gezi/common.h>

typedef struct {
    uintptr_t lowest;    /* stack address noted so far */
    bool covers_kernels; /* every kernel that ran has noted its own frame */
} gezi_stack_mark;

#define GEZI_STACK_UNMARKED ((gezi_stack_mark){.lowest = UINTPTR_MAX})

/*
 * Lowers the mark to the caller's frame. Call it after declaring the arrays of a function, unless
 * something that the function always calls does. Kernels and the sponge need not.
 */
void gezi_stack_note(gezi_stack_mark *mark);

/* Lowers it further, before calling what goes that much deeper and notes nothing itself. */
GEZI_INLINE void gezi_stack_note_below(gezi_stack_mark *mark, size_t depth)
{
    gezi_stack_mark here = GEZI_STACK_UNMARKED;

    gezi_stack_note(&here);
    if (here.lowest - depth < mark->lowest) {
        mark->lowest = here.lowest - depth;
    }
}

/* More than the frame of gezi_wipe_stack, whose padding that function cannot reach. */
#if defined(__OPTIMIZE__)
enum { GEZI_STACK_GAP = GEZI_CORTEX_M4 ? 32 : GEZI_RISCV ? 8 * sizeof(void *) : 128 };
#else
enum { GEZI_STACK_GAP = 256 };
#endif

void gezi_wipe_registers(void);
void gezi_wipe_stack(const gezi_stack_mark *mark);

/*
 * Runs statements that may lower a mark, which is NULL if they call only kernels. Then zeroes the
 * scratch registers, and the stack down to the mark, a kernel's depth and a signal frame beyond it.
 * The functions that hold secrets must not be inlined: call them through GEZI_OPAQUE if they are
 * not GEZI_NOINLINE, since link-time optimization sees through other files and constant tables.
 */
#define GEZI_RUN_AND_WIPE(mark, ...)                                                               \
    do {                                                                                           \
        {                                                                                          \
            uint8_t gap[gezi_ct_barrier(GEZI_STACK_GAP)];                                          \
            __asm__ volatile("" : : "r"(gap));                                                     \
            __VA_ARGS__;                                                                           \
            gezi_wipe_registers(); /* first, or a prologue or a signal could save them again */    \
            __asm__ volatile("" : : "r"(gap));                                                     \
        }                                                                                          \
        gezi_wipe_stack(mark);                                                                     \
    } while (0)

/* A function pointer whose target the optimizer cannot know. */
#define GEZI_OPAQUE(function)                                                                      \
    __extension__({                                                                                \
        __typeof__(&*(function)) hidden = (function);                                              \
        __asm__("" : "+r"(hidden));                                                                \
        hidden;                                                                                    \
    })

/* Zeroes the output of a failed call, which may be missing. */
static inline void gezi_clear_output(void *out, size_t len)
{
    if (out != NULL) {
        gezi_wipe(out, len);
    }
}
