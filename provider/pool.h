/*
 * Ephemeral keys, made in batches for each thread (Zhang 2025, section 4.3.3). The copies of a
 * machine that is cloned would share them, so the pool is off unless asked for, and they expire.
 */
#pragma once

#include "provider.h"

enum { POOL_LIMIT = 128 };

/* Writes a pair, as generate_pairs does, which no other thread or process will ever get. */
gezi_status pool_take(provider *self, const algorithm *which, uint8_t *pair);

/* Wipes this thread's keys. A thread that ends does so by itself. */
void pool_drop(void);
