/* Runs a call on a stack of its own, filled with a pattern, to see what the call leaves there. */
#pragma once

#include "platform.h"

#include <string.h>
#include <ucontext.h>

enum { STACK = 160 * 1024, PAINT = 0xC3 };

/* Returns how many bytes of the stack the call used. */
static size_t run_on_painted_stack(uint8_t stack[STACK], void (*call)(void))
{
    static ucontext_t outside, inside;
    size_t untouched = 0;

    memset(stack, PAINT, STACK);
    /*
     * The context is captured only once. A call pushes the registers that it starts with, so they
     * must be the same in every run.
     */
    CHECK(inside.uc_link != NULL || getcontext(&inside) == 0);
    inside.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK};
    inside.uc_link = &outside;
    makecontext(&inside, call, 0);
    CHECK(swapcontext(&outside, &inside) == 0);
    while (stack[untouched] == PAINT) {
        untouched++;
    }
    return STACK - untouched;
}
