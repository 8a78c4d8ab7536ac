/*
 * A pool of ephemeral keys for each thread, generated in batches (Zhang 2025, section 4.3.3).
 * Clones of a virtual machine would share the keys in it, so the pool is off by default, and its
 * keys expire after a second.
 */
#pragma once

#include "provider.h"

enum { POOL_LIMIT = 128 };

/* Writes one key pair, laid out as by generate_pairs. No other thread or process gets the same. */
gezi_status pool_take(provider *self, const algorithm *which, uint8_t *pair);

/* Wipes the calling thread's keys. This happens automatically when a thread ends. */
void pool_drop(void);
