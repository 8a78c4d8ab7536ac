/*
 * Gezi's calls take up to 96 KiB of stack, while OpenSSL's async jobs have 32 KiB, and other hosts'
 * coroutines and threads may have as little. So unless the thread is on its usual stack, and has
 * enough of it left, the calls run on one that the provider keeps for that thread.
 */
#pragma once

#include "provider.h"

/* Returns work(arguments), or 0 if the stack cannot be allocated or entered. Calls may nest. */
int with_enough_stack(const provider *owner, int (*work)(void *), void *arguments);

/* Whether any thread that has called with_enough_stack is still running. */
bool has_calling_threads(void);
